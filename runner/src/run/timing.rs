//! Where a run's time goes: how much is left, and how much went on starting the adapter.

use std::time::Duration;

use harnesscheck_corpus::Case;
use harnesscheck_engine::CaseRun;

use crate::pool::WAITING_JOBS;

/// Starts that have held up the jobs for less than this, all together, are not worth a word.
const NOTABLE: Duration = Duration::from_secs(10);

/// Of the cases that kill, or of the others. The first kind goes first and takes far longer, so they are averaged apart.
#[derive(Default)]
struct Kind {
    left: usize,
    done: usize,
    spent: Duration,
}

#[derive(Default)]
pub(super) struct Timing {
    jobs: usize,
    killing: Kind,
    plain: Kind,
    /// What the cases that are left must wait on the clock.
    waits: Duration,
    /// The time of all finished cases, and the part of it in which they waited for a new process.
    spent: Duration,
    starting: Duration,
    starts: usize,
}

impl Timing {
    pub(super) fn new(cases: &[&Case], jobs: usize) -> Self {
        let mut timing = Self {
            jobs,
            ..Self::default()
        };
        for case in cases {
            timing.kind_of(case).left += 1;
            timing.waits += case.waits();
        }
        timing
    }

    fn kind_of(&mut self, case: &Case) -> &mut Kind {
        match case.kills() {
            true => &mut self.killing,
            false => &mut self.plain,
        }
    }

    pub(super) fn add(&mut self, case: &Case, run: &CaseRun) {
        let took = Duration::from_millis(run.result.duration_ms);
        let kind = self.kind_of(case);
        (kind.left, kind.done) = (kind.left - 1, kind.done + 1);
        kind.spent += took.saturating_sub(case.waits());
        self.waits -= case.waits();
        self.spent += took;
        self.starting += run.starts.waited;
        self.starts += run.starts.count;
    }

    /// Nothing while too few cases have ended to say.
    pub(super) fn time_left(&self) -> Option<Duration> {
        let done = self.killing.done + self.plain.done;
        if done < 2 * self.jobs {
            return None;
        }
        // A kind of which none has ended is taken to be like the other, less its starts.
        let guess = (self.killing.spent + self.plain.spent).saturating_sub(self.starting);
        let left = [&self.killing, &self.plain].map(|kind| match kind.done {
            0 => guess.mul_f64(kind.left as f64 / done as f64),
            done => kind.spent.mul_f64(kind.left as f64 / done as f64),
        });
        let busy = (left[0] + left[1]).div_f64(self.jobs as f64);
        Some(match self.jobs {
            1 => busy + self.waits,
            _ => busy.max(self.waits.div_f64(WAITING_JOBS as f64)),
        })
    }

    /// What to say if starts took most of the cases' time. `first` is what the first start took, with nothing beside it.
    pub(super) fn note_on_starts(&self, first: Duration) -> Option<String> {
        let share = self.starting.div_duration_f64(self.spent).min(1.0);
        let advice = match self.jobs {
            1 => "With --jobs 2 or more, each successor is started before it is needed.",
            _ => "A quicker start, or more cores, would shorten the run most.",
        };
        (self.starting >= NOTABLE && share > 0.5).then(|| {
            format!(
                "note: the cases spent {:.0}% of their time waiting for the adapter to start. \
                It takes {first:.1?}, and was started {} times. {advice}",
                100.0 * share,
                self.starts
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seconds(count: u64) -> Duration {
        Duration::from_secs(count)
    }

    /// Ten cases that kill have ended, each after 5 s, of which 4 s went on two starts.
    fn after_ten_kills() -> Timing {
        let kind = |left, done, spent| Kind { left, done, spent };
        Timing {
            jobs: 2,
            killing: kind(6, 10, seconds(50)),
            plain: kind(100, 0, Duration::ZERO),
            spent: seconds(50),
            starting: seconds(40),
            starts: 20,
            ..Timing::default()
        }
    }

    #[test]
    fn the_cases_that_kill_do_not_set_the_pace_of_the_others() {
        let mut timing = after_ten_kills();
        assert_eq!(timing.time_left(), Some(seconds((6 * 5 + 100) / 2)));
        (timing.plain.done, timing.plain.spent) = (50, seconds(5));
        assert_eq!(timing.time_left(), Some(seconds((6 * 5 + 10) / 2)));
        timing.waits = seconds(600);
        assert_eq!(timing.time_left(), Some(seconds(100)));
    }

    #[test]
    fn starts_are_mentioned_only_if_they_took_most_of_a_long_time() {
        let mut timing = after_ten_kills();
        let note = timing.note_on_starts(Duration::from_millis(2400)).unwrap();
        assert!(
            note.contains("80% of their time") && note.contains("2.4s, and was started 20 times")
        );
        timing.spent = seconds(81);
        assert_eq!(timing.note_on_starts(seconds(2)), None);
        (timing.spent, timing.starting) = (seconds(10), seconds(9));
        assert_eq!(timing.note_on_starts(seconds(2)), None);
    }
}
