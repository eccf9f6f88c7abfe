from athletic.ros.run_folder import Process
from athletic.ros.session import Session

HARDWARE = Process("hardware", ["hardware"], [], True)


def test_an_outcome_lost_to_a_full_disk_is_no_success():
    with Session(
        lambda folder: folder.write_plan("any", {"domain": -1, "record": "none"}, True, [HARDWARE])
    ) as session:
        session.folder.mark_ready("hardware")
        session.folder.conclude("hardware", "")
        session.exited(HARDWARE, 1)
    assert (session.complete, session.failure) == (False, "the hardware node ended with status 1")
