/** A doubly linked list that is too long for one line. */
public class Playlist {
    static class Track {
        Track previous;
        int number;
        Track next;
    }

    public static void main(String[] args) {
        Track first = new Track(), last = first;
        for (int i = 1; i < 14; i++) {
            last.next = new Track();
            last.next.previous = last;
            last = last.next;
            last.number = i;
        }
        Track playing = first.next, selected = playing, bookmark = playing;
        System.out.println(bookmark.number);
    }
}
