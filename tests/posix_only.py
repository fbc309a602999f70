"""The tests that skip on Windows, by a part of their ids. tests/windows has their counterparts."""

POSIX_ONLY = {
    "it needs sh or bash": (
        "tests/engines/test_endings.py",
        "tests/gate/test_recipes.py",
        "test_an_engine_that_is_stopped_with_the_audit_has_not_failed",
        "test_a_folders_digest_is_that_of_its_sha256sum_listing",
        "test_the_commands_of_a_page_run_in_order",
    ),
    "it sends a POSIX signal": (
        "test_an_interrupted_audit_resumes_unless_something_has_changed",
        "test_a_signal_at_start_up_leaves_no_old_pass",
    ),
    "it needs file modes": ("test_a_program_in_the_working_folder_can_still_be_started",),
    "the first release's settings name python3": (
        "test_the_settings_in_a_project_file_are_honoured",
        "test_an_adapter_on_the_kit_passes_smoke_by_the_settings_from_init[python",
    ),
    "it needs tzset": (
        "test_a_date_with_no_zone_is_in_utc",
        "test_an_api_is_left_alone_until_a_date_with_no_zone_in_utc",
    ),
}
