// A switch in a loop: an interpreter of a tiny stack machine.
public class Machine {
    static final int PUSH = 0, LOAD = 1, STORE = 2, ADD = 3, MULTIPLY = 4, LESS = 5, JUMP_IF = 6, HALT = 7;

    public static void main(String[] args) {
        int[] code = {LOAD, 1, PUSH, 31, MULTIPLY, LOAD, 0, ADD, STORE, 1, LOAD, 0, PUSH, 1, ADD, STORE, 0,
                      LOAD, 0, PUSH, 3_000_000, LESS, JUMP_IF, 0, HALT};
        int[] stack = new int[8], variables = new int[2];
        for (int pc = 0, top = 0; code[pc] != HALT; ) {
            switch (code[pc++]) {
                case PUSH -> stack[top++] = code[pc++];
                case LOAD -> stack[top++] = variables[code[pc++]];
                case STORE -> variables[code[pc++]] = stack[--top];
                case ADD -> stack[--top - 1] += stack[top];
                case MULTIPLY -> stack[--top - 1] *= stack[top];
                case LESS -> stack[--top - 1] = stack[top - 1] < stack[top] ? 1 : 0;
                default -> pc = stack[--top] != 0 ? code[pc] : pc + 1;
            }
        }
        System.out.println(variables[1]);
    }
}
