//! A compiled project, narrowed to a selection.

use crate::c::counters::Counters;
use crate::fmus::Fmus;
use crate::{Inputs, Measured, Refusal, Selection, Snapshot, c, profile};
use ironbird_compile::{Campaign, Compiled, Options, Profile, check_replaced, compile};
use ironbird_diagnostic::{Diagnostic, Sources};
use ironbird_evidence::document::CampaignEntry;
use ironbird_formats::a2l::Description;
use ironbird_formats::can::Database;
use ironbird_ir::model::{Bus, InstanceId, Model};
use ironbird_ir::plan::Plan;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Ready to run. It holds its FMUs unpacked until it is dropped.
pub struct Suite {
    pub sources: Sources,
    /// The selected scenarios.
    pub plan: Plan,
    /// All of the project's, whatever is selected.
    pub campaigns: Vec<CampaignEntry>,
    pub automata: Vec<ironbird_timed::Specification>,
    pub warnings: Vec<Diagnostic>,
    /// Warnings that only `check` points out.
    pub remarks: Vec<Diagnostic>,
    pub(crate) profile: Profile,
    /// The same scenarios in SIL, if they are to be compared with the plan's.
    pub(crate) sil_plan: Option<Plan>,
    pub inputs: Inputs,
    /// Present once the plan has been instrumented.
    pub measured: Option<Measured>,
    /// Present if the coverage of code is measured.
    pub(crate) counters: Option<Counters>,
    pub(crate) selection: Selection,
    pub(crate) shown_as: PathBuf,
    fmus: Fmus,
}

impl Snapshot {
    /// Compiles the project, reading the FMUs that it names, and selects.
    pub fn prepare(self, selection: &Selection) -> Result<Suite, Refusal> {
        let profiles = profile::parse(selection.profile.as_deref().unwrap_or("mil"))?;
        let profile = profiles[0];
        let Snapshot { mut sources, files, inputs, shown_as, builds_all, whole_buses, prompt } = self;
        let ids: Vec<_> = files.iter().map(|file| file.id).collect();
        let mut fmus = Fmus::new(&files, &inputs);
        let Compiled { mut plan, campaigns, automata, mut diagnostics, remarks, .. } =
            compile(&mut sources, &ids, &Options { profile, whole_buses, prompt }, &mut fmus);
        refuse_errors(&mut sources, &mut diagnostics)?;
        let entries = campaigns.iter().map(|campaign| entry(campaign, &plan)).collect();
        diagnostics.extend(selection.apply(&mut plan, &campaigns));
        refuse_errors(&mut sources, &mut diagnostics)?;
        let mut sil_plan = None;
        if let Some(&profile) = profiles.get(1) {
            let mut sil = compile(&mut sources, &ids, &Options { profile, whole_buses, prompt: None }, &mut fmus);
            refuse_errors(&mut sources, &mut sil.diagnostics)?;
            selection.apply(&mut sil.plan, &sil.campaigns);
            sil_plan = Some(sil.plan);
        }
        for plan in [&mut plan].into_iter().chain(&mut sil_plan) {
            diagnostics.extend(check_replaced(plan));
            diagnostics.extend(c::build_parts(
                plan,
                builds_all || selection.covers_code(),
                &files,
                &mut sources,
                &inputs,
            ));
            refuse_errors(&mut sources, &mut diagnostics)?;
        }
        if profiles.contains(&Profile::Sil) {
            c::record_compiler(&inputs)?;
        }
        let install = || Counters::install(sil_plan.as_mut().unwrap_or(&mut plan), &files, inputs.folder());
        let counters = selection.covers_code().then(install).transpose()?;
        let mut suite = Suite {
            sources,
            plan,
            campaigns: entries,
            automata,
            warnings: diagnostics,
            remarks,
            profile,
            sil_plan,
            inputs,
            measured: None,
            counters,
            selection: selection.clone(),
            shown_as,
            fmus,
        };
        suite.measure_selected()?;
        Ok(suite)
    }
}

impl Suite {
    /// Reads and prepares a project.
    pub fn load(project: &Path, selection: &Selection) -> Result<Self, Refusal> {
        Snapshot::read(project)?.prepare(selection)
    }

    /// What the DBC file of one of the plan's buses says.
    pub fn database(&self, bus: &Bus) -> &Arc<Database> {
        self.fmus.database_of(bus)
    }

    /// The A2L file of a part, if it is an `a2l` part.
    pub fn description(&self, model: &Model, part: InstanceId) -> Option<&Description> {
        let (path, span) = model.calibration.files.get(&part)?;
        self.fmus.description_at(span.file, path)
    }

    /// Every file that was read, with links resolved.
    pub(crate) fn input_paths(&self) -> impl Iterator<Item = PathBuf> {
        self.inputs.files().into_iter().map(|(_, path)| path)
    }
}

fn refuse_errors(sources: &mut Sources, diagnostics: &mut Vec<Diagnostic>) -> Result<(), Refusal> {
    if diagnostics.iter().any(Diagnostic::is_error) {
        return Err(Refusal { sources: std::mem::take(sources), diagnostics: std::mem::take(diagnostics) });
    }
    Ok(())
}

fn entry(campaign: &Campaign, plan: &Plan) -> CampaignEntry {
    let members = campaign.scenarios.iter().map(|&index| &plan.scenarios[index]).chain(&campaign.variants);
    let scenarios = members.map(|scenario| scenario.name.clone()).collect();
    CampaignEntry { name: campaign.name.clone(), doc: campaign.doc.clone(), scenarios }
}
