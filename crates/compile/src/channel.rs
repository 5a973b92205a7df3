//! `channel name = signal`: a name for whichever signal the profile maps it to.

use crate::Profile;
use crate::builder::Builder;
use crate::checks::same_unit;
use crate::declare::Blueprint;
use crate::expr::Place;
use crate::names::Entity;
use crate::namespace::repeated_names;
use crate::report::{Checked, error};
use crate::scenario::codes::{BAD_CHANNEL, CHANNEL_MISMATCH};
use ironbird_diagnostic::Span;
use ironbird_ir::model::{ExprKind, Role, SignalId};
use ironbird_syntax::ast::{self, Member};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Channels {
    pub by_name: BTreeMap<String, Channel>,
    /// Those that the present step reads.
    pub read: Vec<Channel>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Channel {
    pub label: SignalId,
    /// In MIL and in SIL.
    signals: [SignalId; 2],
}

impl<'a> Builder<'a> {
    /// Both profiles' signals are worked out in both, so that `check` finds every fault and their ids agree.
    pub fn declare_channel(&mut self, written: &ast::Channel) -> Checked<Entity> {
        let is_system = self.scopes[self.root().index()].template.is_some_and(|template| template.ast.is_system);
        if self.site.instance != self.root() || !is_system {
            return self.refuse(error(BAD_CHANNEL, written.span, "only a system has channels"));
        }
        let mil = self.mapped_signal(&written.signal)?;
        let mappings: Vec<_> = self.sil_mappings().filter(|again| again.name.text == written.name.text).collect();
        repeated_names(mappings.iter().map(|mapping| &mapping.name)).for_each(|twice| self.complain(twice));
        let sil = mappings.first().map_or(Ok(mil), |mapping| self.remapped_signal(mil, mapping))?;

        let unit = [mil, sil].into_iter().find_map(|signal| self.model.signals[signal].unit.clone());
        let blueprint = self.blueprint(&written.name.text, Role::Probe, self.model.signals[mil].ty, written.name.span);
        let label = self.add_signals(Blueprint { unit: unit.as_deref(), ..blueprint }, Vec::new(), &[])?.first;
        let signal = if self.stand_ins.profile == Profile::Sil { sil } else { mil };
        self.model.channels.insert(label, signal);
        self.channels.by_name.insert(written.name.text.clone(), Channel { label, signals: [mil, sil] });
        Ok(Entity::Signal(Place::new(signal, Vec::new())))
    }

    fn sil_mappings(&self) -> impl Iterator<Item = &'a ast::Channel> {
        let members = self.scopes[self.root().index()].members().iter();
        let inner =
            members.filter_map(|member| if let Member::Profile(profile) = member { Some(profile) } else { None });
        inner.chain(self.stand_ins.outer.iter().copied()).flat_map(|profile| &profile.channels)
    }

    fn mapped_signal(&mut self, written: &ast::Expr) -> Checked<SignalId> {
        let value = self.scalar(written)?;
        if let ExprKind::Signal(signal) = self.model.exprs[value].kind {
            return Ok(signal);
        }
        let hint = "compute it in a `var` of the system, and map the channel to that";
        self.refuse(error(BAD_CHANNEL, written.span, "a channel is mapped to one signal").hint(hint))
    }

    fn remapped_signal(&mut self, mil: SignalId, mapping: &ast::Channel) -> Checked<SignalId> {
        let sil = self.mapped_signal(&mapping.signal)?;
        let (first, second) = (&self.model.signals[mil], &self.model.signals[sil]);
        let [was, is] = match (&first.unit, &second.unit) {
            _ if first.ty != second.ty => [first.ty, second.ty].map(|ty| format!("`{}`", self.type_name(ty))),
            (Some(was), Some(is)) if !same_unit(was, is) => [was, is].map(|unit| format!("in {unit}")),
            _ => return Ok(sil),
        };
        let message = format!("`{}` is {is}, but in MIL this channel is `{}`, which is {was}", second.name, first.name);
        let hint = "convert one of them in a `var` of the system, and map the channel to that";
        self.refuse(error(CHANNEL_MISMATCH, mapping.signal.span, message).hint(hint))
    }

    /// A profile maps only what the system declares.
    pub fn check_mappings(&mut self, profile: &ast::Profile) {
        let members = self.scopes[self.site.instance.index()].members();
        let declared = || {
            members
                .iter()
                .filter_map(|member| if let Member::Channel(one) = member { Some(&*one.name.text) } else { None })
        };
        for ast::Channel { name, .. } in
            profile.channels.iter().filter(|mapping| declared().all(|known| known != mapping.name.text))
        {
            let unknown = error(BAD_CHANNEL, name.span, format!("the system has no mapped channel `{}`", name.text));
            let hint = format!("declare it in the system with its signal in MIL: `channel {} = part.port`", name.text);
            self.complain(unknown.hint(hint).suggest(&name.text, declared()));
        }
    }

    /// The channel that a path names at the present site.
    pub fn channel_named(&self, path: &ast::Path) -> Option<Channel> {
        let [name] = &path.segments[..] else { return None };
        self.channels.by_name.get(&name.text).copied().filter(|_| self.site.instance == self.root())
    }

    /// Has the evidence call what a step reads by the channels' names. The list must come out alike in both profiles,
    /// so a mapped signal stays only if the step's text names it too. `kept` is how many at the front stay as they are.
    pub fn label_observed(&self, observed: &mut Vec<SignalId>, kept: usize, span: Span) {
        if self.channels.read.is_empty() {
            return;
        }
        let (text, rest) = (self.namespace.sources.text(span), observed.split_off(kept));
        let mapped: Vec<_> = self.channels.read.iter().flat_map(|channel| channel.signals).collect();
        let spelt = mapped.iter().copied().filter(|&signal| text.contains(&self.model.signals[signal].name));
        let labels = self.channels.read.iter().map(|channel| channel.label);
        for signal in labels.chain(spelt).chain(rest.into_iter().filter(|signal| !mapped.contains(signal))) {
            if !observed.contains(&signal) {
                observed.push(signal);
            }
        }
    }
}
