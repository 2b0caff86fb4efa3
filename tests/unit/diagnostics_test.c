#include "replay/program/diagnostics.h"
#include "support/check.h"

static void assert_diagnostic(const GArray *all, guint index, Diagnostic expected) {
    const Diagnostic *found = &g_array_index(all, Diagnostic, index);
    assert_string_equal(found->path, expected.path);
    assert_int_equal(found->line, expected.line);
    assert_int_equal(found->column, expected.column);
    assert_int_equal(found->is_warning, expected.is_warning);
    assert_string_equal(found->message, expected.message);
}

TEST(each_has_its_place_and_all_its_lines) {
    g_autoptr(GArray) all = diagnostics_parse("Main.java does not compile:\n"
                                              "Main.java:3: error: cannot find symbol\n"
                                              "\treturn x;\n"
                                              "        ^\n"
                                              "  symbol:   variable x\n"
                                              "a b/Box.java:12: warning: [removal] going\n"
                                              "new Integer(1);\n"
                                              "^\n"
                                              "Main.java:9: error: nowhere\n"
                                              "2 errors");
    assert_int_equal(all->len, 3);
    assert_diagnostic(all, 0,
                      (Diagnostic){"Main.java", 3, 9, false, "cannot find symbol\nsymbol:   variable x"});
    assert_diagnostic(all, 1, (Diagnostic){"a b/Box.java", 12, 1, true, "[removal] going"});
    assert_diagnostic(all, 2, (Diagnostic){"Main.java", 9, 0, false, "nowhere"});
}

TEST(chinese_is_read_too) {
    g_autoptr(GArray) all = diagnostics_parse("主.java:1: 错误: 需要';'\nint 数\n     ^\n1 个错误");
    assert_int_equal(all->len, 1);
    assert_diagnostic(all, 0, (Diagnostic){"主.java", 1, 6, false, "需要';'"});
}

TEST(a_quoted_line_is_not_taken_for_one) {
    g_autoptr(GArray) all = diagnostics_parse("A.java:1: error: odd\nB.java:7: error: no\n      ^");
    assert_int_equal(all->len, 1);
    g_autoptr(GArray) none = diagnostics_parse("A.java declares no class.");
    assert_int_equal(none->len, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_has_its_place_and_all_its_lines),
        cmocka_unit_test(chinese_is_read_too),
        cmocka_unit_test(a_quoted_line_is_not_taken_for_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
