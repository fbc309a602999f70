"""The tests that skip on Windows, by a part of their ids. tests/windows has their counterparts."""

POSIX_ONLY = {
    "it needs sh or bash": (
        "tests/engines/test_endings.py",
        "tests/gate/test_recipes.py",
        "test_an_engine_that_is_stopped_with_the_audit_has_not_failed",
        "test_the_engine_starts_beside_the_file_and_the_audit_can_be_run_again_from_here",
        "test_config.py::test_the_other_commands_take_it",
        "test_a_folders_digest_is_that_of_its_sha256sum_listing",
        "test_the_commands_of_a_page_run_in_order",
    ),
    "it reads a printed command as sh would": (
        "test_credentials_on_a_command_line_are_masked",
        "test_what_an_engine_prints_reaches_no_output_and_the_command_runs_again",
        "test_the_printed_commands_start_the_starter_and_it_does_not_pass",
        "test_an_engine_given_as_a_flag_starts_here",
    ),
    "it sends a POSIX signal": (
        "test_an_interrupted_audit_resumes_unless_something_has_changed",
        "test_a_signal_at_start_up_leaves_no_old_pass",
        "test_the_example_passes_on_observed_play",
    ),
    "it makes a symbolic link, which on Windows takes a privilege": (
        "test_one_file_in_the_way_stops_them_all",
        "test_the_users_own_file_is_refused_and_left",
        "test_the_users_own_listing_is_left_with_or_without_faults",
        "test_infer_does_not_write_through_a_broken_link",
        "test_no_path_or_link_leads_out_of_the_folder",
    ),
    "it needs file modes or a FIFO": (
        "test_a_program_in_the_working_folder_can_still_be_started",
        "test_what_cannot_identify_an_engine_is_refused",
        "test_keygen_keeps_the_key_private_and_overwrites_nothing",
    ),
    "it needs tzset": (
        "test_a_date_with_no_zone_is_in_utc",
        "test_an_api_is_left_alone_until_a_date_with_no_zone_in_utc",
    ),
}
