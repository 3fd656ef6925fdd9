//! The last steps of a run: the records, the files of blocks, and the write.

use super::{Outcome, Request, blocks, deployments, records, reminders, writing};
use crate::discover::Scan;
use crate::outcome::{Message, Report};
use crate::terraform::Workspace;
use crate::terraform::plan::Secrets;

pub struct Ending<'e> {
    pub request: Request<'e>,
    pub scan: &'e Scan,
    pub workspace: &'e Workspace,
    pub owed: &'e writing::Owed,
    /// These never go into a record.
    pub secrets: &'e Secrets,
}

impl Ending<'_> {
    /// Writes each batch of outcomes if that is asked for, and reports them.
    pub(super) fn conclude(
        self,
        mut outcomes: Vec<Outcome>,
        mut batches: Vec<Vec<usize>>,
        report: &mut Report,
    ) {
        let Self { request, scan, workspace, owed, secrets } = self;
        records::add(request, workspace, &mut outcomes, &batches, secrets);
        if let Some(trial) = request.trial {
            outcomes.iter_mut().for_each(|outcome| trial.complete(outcome));
            for batch in &batches {
                if let Some(&edited) = batch.iter().find(|it| !trial.allows(&outcomes[**it])) {
                    let dir = request.paths.shown(&outcomes[edited].dir);
                    let error = format!(
                        "{dir} changed while it was being proved; the module is left as it was"
                    );
                    batch.iter().for_each(|&index| outcomes[index].withdraw(&error));
                }
            }
            let affected = deployments::affected(request, scan, workspace, &outcomes).into_iter();
            let (excluded, planned): (Vec<_>, _) =
                affected.partition(|it| request.targets.is_excluded(&it.blank.root_dir));
            report.deployments = planned;
            report.warnings.extend(excluded.iter().map(|it| {
                let text =
                    "runs rewritten code, but is excluded, so no plan proves the fixes there";
                Message::new(format!("{} {text}", it.blank.root))
            }));
        }
        report.warnings.extend(reminders::all(&outcomes, workspace, request.paths));
        blocks::add(request, scan, workspace, &mut outcomes, &mut batches, report);
        if request.mode.writes {
            report.journals = writing::write(request.paths, &mut outcomes, &batches, owed);
        }
        outcomes.into_iter().for_each(|outcome| outcome.add_to(report));
        report.put_in_order();
    }
}
