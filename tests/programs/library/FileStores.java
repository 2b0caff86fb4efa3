// Asks about the disk that a file is on, and about owners by name.
import java.nio.file.*;
import java.nio.file.attribute.*;

public class FileStores {
    public static void main(String[] args) throws Exception {
        Path here = Path.of(".");
        FileStore store = Files.getFileStore(here);
        System.out.println((store.getTotalSpace() == here.toFile().getTotalSpace()) + " " + !store.type().isEmpty());
        System.out.println(here.getFileSystem().getFileStores().iterator().hasNext());
        System.out.println(Files.readAttributes(here, DosFileAttributes.class).isArchive());
        UserPrincipalLookupService names = here.getFileSystem().getUserPrincipalLookupService();
        System.out.println(names.lookupPrincipalByName("root") + " " + names.lookupPrincipalByGroupName("root"));
        try {
            names.lookupPrincipalByName("no such user");
        } catch (UserPrincipalNotFoundException e) {
            System.out.println(e.getClass());
        }
    }
}
