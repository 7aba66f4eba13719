//! Examining a table's rows on every core, while one connection reads them.

use std::panic::resume_unwind;
use std::sync::Mutex;
use std::sync::mpsc::{TrySendError, sync_channel};
use std::thread;

use crate::finding::Findings;

/// Enough work to be worth handing over. A table smaller than this starts no thread.
const BATCH_BYTES: usize = 128 << 10;

/// One reader cannot feed more.
const MAX_THREADS: usize = 4;

/// Gives `examine` each row that `read` pushes, with its weight in bytes. The results and the
/// findings are in the order of the rows.
pub(crate) fn examine<Row: Send, Out: Send>(
    findings: &mut Findings,
    read: impl FnOnce(&mut Findings, &mut dyn FnMut(Row, usize)),
    examine: impl Fn(Row, &mut Findings) -> Out + Sync,
) -> Vec<Out> {
    let blank = findings.fork();
    let work = |(number, rows): (usize, Vec<Row>)| {
        let mut findings = blank.fork();
        let results = Vec::from_iter(rows.into_iter().map(|row| examine(row, &mut findings)));
        (number, results, findings)
    };
    let (sender, receiver) = sync_channel(MAX_THREADS);
    let receiver = Mutex::new(receiver);
    let drain =
        || Vec::from_iter(std::iter::from_fn(|| receiver.lock().ok()?.recv().ok()).map(work));

    let mut done = Vec::new();
    thread::scope(|scope| {
        let (mut workers, mut rows, mut bytes, mut number) = (Vec::new(), Vec::new(), 0, 0);
        read(findings, &mut |row, weight| {
            rows.push(row);
            bytes += weight + size_of::<Row>();
            if bytes < BATCH_BYTES {
                return;
            }
            if number == 0 {
                let cores = thread::available_parallelism().map_or(1, usize::from);
                workers.extend((1..cores.min(MAX_THREADS)).map(|_| scope.spawn(drain)));
            }
            // When the others are busy the reader works too, so memory stays bounded.
            if let Err(TrySendError::Full(batch)) =
                sender.try_send((number, std::mem::take(&mut rows)))
            {
                done.push(work(batch));
            }
            (bytes, number) = (0, number + 1);
        });
        drop(sender);
        done.push(work((number, rows)));
        done.extend(drain());
        for worker in workers {
            done.extend(worker.join().unwrap_or_else(|panic| resume_unwind(panic)));
        }
    });

    done.sort_by_key(|(number, ..)| *number);
    let mut all = Vec::with_capacity(done.iter().map(|(_, results, _)| results.len()).sum());
    for (_, results, more) in done {
        all.extend(results);
        findings.append(more);
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::Rule;

    #[test]
    fn no_row_is_lost_and_none_is_out_of_order() {
        let mut findings = Findings::waiving(None);
        let results = examine(
            &mut findings,
            |_, push| (0..5000).for_each(|row| push(row, BATCH_BYTES / 7)),
            |row: usize, findings| {
                findings.report(Rule::Paths, "", row);
                row
            },
        );
        assert_eq!(results, Vec::from_iter(0..5000));
        let list = findings.into_list();
        assert_eq!(list[99].message, "99");
        assert_eq!(
            list[100].message,
            "4900 more findings of the kind unportable-path are not listed"
        );
    }
}
