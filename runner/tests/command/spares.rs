//! Starting a slow adapter's successors before they are needed.

use crate::test_folder::{TestFolder, is_alive};

/// It takes a while to start, and notes its process id and its requests.
const SLOW: &str = r#"echo $$ >> started
sleep 0.25
tee "requests-$$" | "$HARNESSCHECK" serve
"#;

/// The requests that each process got. The first only introduces the adapter.
fn requests_with(jobs: usize) -> Vec<usize> {
    let dir = TestFolder::new();
    dir.write("slow.sh", SLOW);
    let cases = "--filter harness/recovery/effects/charge-survives-a-crash --filter harness/package/identity/*";
    dir.run(&format!(
        "--profile harness-durable --revision 1 --adapter 'sh slow.sh' --jobs {jobs} {cases}"
    ))
    .exits(0);
    let started = dir.read("started");
    assert!(!started.lines().any(is_alive));
    let requests = |pid| dir.read(&format!("requests-{pid}")).lines().count();
    started.lines().skip(1).map(requests).collect()
}

#[test]
fn with_one_job_no_process_is_started_before_it_is_needed() {
    let requests = requests_with(1);
    assert!(
        requests.len() >= 2 && !requests.contains(&1),
        "{requests:?}"
    );
}

#[test]
fn with_more_jobs_spares_are_started_and_none_outlives_the_run() {
    let requests = requests_with(2);
    assert!(requests.contains(&1), "{requests:?}");
}
