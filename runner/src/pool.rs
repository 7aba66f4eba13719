//! Spreading work over threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Maps `items` on up to `jobs` threads, starting them in order. Each thread has a state of its own.
pub(crate) fn map<'a, T: Sync, S, R: Send>(
    items: &'a [T],
    jobs: usize,
    new_state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, &'a T) -> R + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let mut state = new_state();
        let taken = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        Vec::from_iter(taken.map_while(|index| Some((index, work(&mut state, items.get(index)?)))))
    };
    let mut results: Vec<(usize, R)> = thread::scope(|scope| {
        let threads: Vec<_> = (0..jobs.min(items.len()))
            .map(|_| scope.spawn(worker))
            .collect();
        let results = threads.into_iter().map(|thread| {
            thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        results.flatten().collect()
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
