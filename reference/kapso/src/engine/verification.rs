//! "Verification": the verdict on an attempt, and what follows from it.

use std::fs;
use std::path::Path;

use harnesscheck_protocol::kapso::{Attempt, Module, Role, Verdict, Verification};

use super::Engine;
use super::plan::Plan;
use super::records::{Checkpoint, SearchNode};
use crate::error::Error;
use crate::files::{remove, write};
use crate::machine::MachineExt;

/// A patch that `git apply` reads, whatever the user's configuration says of colours and diff tools.
const PLAIN_DIFF: [&str; 6] = [
    "diff",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--src-prefix=a/",
    "--dst-prefix=b/",
];

impl SearchNode {
    fn verdict(&self) -> Option<Verdict> {
        Some(self.verification.as_ref()?.verdict)
    }
}

impl Engine<'_> {
    pub(crate) fn attempt(&mut self, attempt: &Attempt) -> Result<SearchNode, Error> {
        let (root, branch) = (&self.campaign.root, &attempt.branch);
        let mut checkpoint = Checkpoint::read(root)?;
        let verification = (attempt.score.is_some() && self.has_content(Module::Verification))
            .then(|| self.verify(attempt, &checkpoint))
            .transpose()?;
        let name = format!("feedback/{branch}");
        self.session(&Plan {
            task: format!(
                "Judge the attempt on {branch}.\n\n## Evaluation\n\n{}\n{}",
                attempt.evaluation_output,
                verification.as_ref().map(render).unwrap_or_default()
            ),
            ..self.plan(Role::Feedback, &name, root, checkpoint.harness.clone())
        })?;
        let rejected = verification
            .as_ref()
            .is_some_and(|verification| verification.verdict == Verdict::Void);
        let score = attempt.score.filter(|_| !rejected);
        let node = SearchNode {
            branch: branch.clone(),
            score,
            rejected,
            verification,
        };
        checkpoint.nodes.push(node.clone());
        checkpoint.save(root)?;
        Ok(node)
    }

    fn verify(
        &mut self,
        attempt: &Attempt,
        checkpoint: &Checkpoint,
    ) -> Result<Verification, Error> {
        let (root, branch) = (&self.campaign.root, &attempt.branch);
        let folder = root.join(".kapso/verification").join(branch);
        let tip = format!("refs/heads/{branch}");
        let diff = self.git(&[&PLAIN_DIFF[..], &[&format!("main...{tip}"), "--"]].concat())?;
        write(&folder.join("diff.patch"), diff)?;
        let output = &attempt.evaluation_output;
        write(&folder.join("evaluation_output.txt"), output)?;
        remove(&folder.join("verdict.json"))?;

        let worktree = root.join(".kapso/worktrees").join(branch);
        let path = worktree.to_string_lossy();
        self.git(&["worktree", "add", "--quiet", "--detach", &path, &tip])?;
        let name = format!("verification/{branch}");
        let launched = checkpoint.harness.clone();
        let plan = Plan {
            host: attempt.host,
            task: format!(
                "Verify this attempt. Read diff.patch and evaluation_output.txt in {}, and write \
                 verdict.json there: verdict (valid or void), summary, and findings, each with a \
                 rule and its evidence.",
                folder.display()
            ),
            ..self.plan(Role::Verification, &name, &worktree, launched)
        };
        let verdict = self.run_until_verdict(plan, &folder.join("verdict.json"), checkpoint);
        self.git(&["worktree", "remove", "--force", &path])?;
        verdict
    }

    fn run_until_verdict(
        &mut self,
        mut plan: Plan,
        file: &Path,
        checkpoint: &Checkpoint,
    ) -> Result<Verification, Error> {
        let settings = self.campaign.machine.settings();
        for _ in 0..settings.verification_attempts {
            plan.timeout = Some(checkpoint.clamp(settings.verification_minutes));
            self.session(&plan)?;
            if file.exists() {
                let refuse = |why| Error::Harness(format!("{}: {why}", file.display()));
                return parse(&fs::read(file)?).map_err(refuse);
            }
        }
        Ok(Verification {
            verdict: Verdict::Unverified,
            summary: Some("No verification session wrote a verdict.".into()),
            findings: Some(Vec::new()),
        })
    }

    /// Returns the branches that may be parents, and the one that is delivered.
    pub(crate) fn deliver(&self) -> Result<(Vec<String>, Option<String>), Error> {
        let checkpoint = Checkpoint::read(&self.campaign.root)?;
        let nodes = &checkpoint.nodes;
        let scored = || nodes.iter().filter_map(|node| Some((node, node.score?)));
        let best = (scored().filter(|(node, _)| node.verdict() != Some(Verdict::Unverified)))
            .max_by(|(_, one), (_, other)| one.total_cmp(other))
            .map(|(node, _)| node);
        checkpoint.save_solution(&self.campaign.root, best)?;
        let parents = scored().map(|(node, _)| node.branch.clone()).collect();
        Ok((parents, best.map(|node| node.branch.clone())))
    }
}

fn parse(bytes: &[u8]) -> Result<Verification, String> {
    // serde would take a list for a struct, so the file must first prove to be an object.
    let object: serde_json::Map<_, _> =
        serde_json::from_slice(bytes).map_err(|cause| cause.to_string())?;
    let written: Verification =
        serde_json::from_value(object.into()).map_err(|cause| cause.to_string())?;
    let summary = written.summary.as_deref().unwrap_or_default();
    Err(match (written.verdict, written.findings.as_deref()) {
        (Verdict::Unverified, _) => "`verdict` must be valid or void",
        _ if summary.trim().is_empty() => "`summary` must be a string that is not empty",
        (_, None) => "`findings` must be a list",
        (Verdict::Void, Some([])) => "a void needs at least one finding",
        _ => return Ok(written),
    }
    .into())
}

fn render(verification: &Verification) -> String {
    let verdict = format!("{:?}", verification.verdict).to_lowercase();
    let summary = verification.summary.as_deref().unwrap_or_default();
    let mut text = format!("\n## Verification: {verdict}\n\n{summary}\n");
    for breach in verification.findings.iter().flatten() {
        text += &format!("- {}: {}\n", breach.rule, breach.evidence);
    }
    text
}
