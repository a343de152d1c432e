/* Every status has its own words. */
#include "keelboot/report.h"
#include "support/test.h"

#define STATUS_ROW(number, name, sentence) {KB_##name, #name},

static const struct row {
    kb_status status;
    const char *name;
} rows[] = {KB_STATUSES(STATUS_ROW)};

TEST(each_has_its_own_name_and_sentence)
{
    for (const struct row *row = rows; row < rows + KB_COUNT(rows); row++) {
        assert_string_equal(kb_status_name(row->status), row->name);
        for (const struct row *other = rows; other < row; other++)
            assert_string_not_equal(kb_status_text(row->status), kb_status_text(other->status));
    }
}

/* An application may read what a later bootloader has stored. */
TEST(a_number_from_the_future_has_words_too)
{
    assert_string_equal(kb_status_name((kb_status)255), "UNKNOWN");
    assert_non_null(strstr(kb_status_text((kb_status)255), "does not know"));
    assert_string_equal(kb_outcome_text((enum kb_outcome)255), "unknown");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_has_its_own_name_and_sentence),
        cmocka_unit_test(a_number_from_the_future_has_words_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
