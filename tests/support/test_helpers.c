// The helpers that other tests rely on.
#include "support/log.h"
#include "support/test.h"

static void a_written_file_reads_back_from_a_new_folder(void **state) {
    assert_string_equal(test_read_text(test_write_text("a b/关卡/one.txt", "text\n")), "text\n");
    size_t size;
    assert_memory_equal(test_read_bytes(test_write_bytes("bytes", "a\0b", 3), &size), "a\0b", 3);
    assert_int_equal(size, 3);
}

static void a_run_gives_both_outputs_and_the_status(void **state) {
    test_process result = test_run((const char *[]){"sh", "-c", "echo \"$0\"; echo err >&2; exit 3", "$x *", NULL});
    assert_int_equal(result.status, 3);
    assert_string_equal(result.out, "$x *\n");
    assert_string_equal(result.err, "err\n");
}

static void an_abort_is_caught_and_changes_nothing_here(void **state) {
    static int changed;
    assert_aborts("the cause", changed = 1, fputs("see the cause\n", stderr), abort());
    assert_int_equal(changed, 0);
}

static void seeded_numbers_are_fixed_and_reach_both_ends_of_a_range(void **state) {
    test_random random = {0};
    assert_true(test_random_bits(&random) == 0xe220a8397b1dcdafu);
    bool seen[3] = {false};
    for (int i = 0; i < 100; i++) {
        int value = test_random_int(&random, -1, 1);
        assert_int_in_range(value, -1, 1);
        seen[value + 1] = true;
        assert_true(test_random_below(&random, 3) < 3);
    }
    assert_true(seen[0] && seen[1] && seen[2]);
}

static void captured_messages_are_counted_once_each_until_the_next_capture(void **state) {
    test_log_capture();
    tr_log(TR_LOG_WARN, "one two two");
    tr_log(TR_LOG_ERROR, "two");
    assert_string_equal(test_log_text(), "warn: one two two\nerror: two\n");
    assert_int_equal(test_log_count("two"), 2);
    assert_int_equal(test_log_count("three"), 0);
    test_log_capture();
    test_log_release();
    assert_int_equal(test_log_count(""), 0);
}

TEST_MAIN(TEST(a_written_file_reads_back_from_a_new_folder), TEST(a_run_gives_both_outputs_and_the_status),
          TEST(an_abort_is_caught_and_changes_nothing_here),
          TEST(seeded_numbers_are_fixed_and_reach_both_ends_of_a_range),
          TEST(captured_messages_are_counted_once_each_until_the_next_capture))
