//! A file's groups and channels.

use super::block::{Block, Storage};
use super::channel::Channel;
use super::unfinalised::Unfinalised;
use super::{bad_mdf, damaged};
use crate::codes;
use crate::names::{Index, key};
use ironbird_diagnostic::Diagnostic;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::File;
use std::sync::Arc;

const VARIABLE_LENGTH: u64 = 1;
const REMOTE_MASTER: u64 = 8;

pub struct Mdf {
    pub(super) storage: Storage,
    pub(super) groups: Vec<Group>,
    pub(super) channels: Vec<Channel>,
    pub(super) unfinalised: Option<Unfinalised>,
    index: Index,
}

/// Channels that are sampled together.
pub(super) struct Group {
    address: u64,
    name: String,
    pub data: u64,
    pub id: u64,
    pub id_size: usize,
    /// Of all groups that share the data, by ID. None if each record states its own.
    pub record_sizes: Arc<HashMap<u64, Option<usize>>>,
    /// None if it cannot be trusted.
    pub count: Option<u64>,
    pub data_bytes: usize,
    pub invalidation_bytes: usize,
    /// The address of the group that holds the times.
    master: u64,
}

impl Mdf {
    pub fn open(file: File) -> Result<Self, Diagnostic> {
        let storage = Storage::new(file)?;
        let identity = storage.bytes(0, 64)?;
        if identity[8] != b'4' {
            let version =
                identity[8..16].split(|&byte| byte == 0).next().unwrap_or_default().trim_ascii().escape_ascii();
            return Err(bad_mdf(format!("it is MDF {version}, and ironbird reads MDF 4")).hint("convert it to MDF 4"));
        }
        let unfinalised = Unfinalised::of(&storage, &identity)?;
        let (groups, channels, index) = Default::default();
        let mut mdf = Self { storage, groups, channels, unfinalised, index };
        let header = mdf.storage.block(64, &[b"HD"])?;
        let mut seen = HashSet::new();
        for (_, data_group) in mdf.storage.chain(header.link(0), b"DG")? {
            mdf.add_groups(&data_group, &mut seen)?;
        }
        if let Some(unfinalised) = &mdf.unfinalised {
            let mut listed = Vec::new();
            for first in BTreeSet::from_iter(mdf.groups.iter().map(|group| group.data)) {
                listed.extend(mdf.listing(first)?.blocks.into_iter().map(|(values, _)| values));
            }
            unfinalised.check_all_are_among(listed)?;
        }
        // A calibration tool puts the device after a backslash.
        mdf.index =
            Index::of_names(mdf.channels.iter().map(|channel| channel.name.split('\\').next().unwrap_or_default()));
        Ok(mdf)
    }

    fn add_groups(&mut self, data_group: &Block, seen: &mut HashSet<u64>) -> Result<(), Diagnostic> {
        let blocks = self.storage.chain(data_group.link(1), b"CG")?;
        let size = |block: &Block| {
            (block.field(16, 2) & VARIABLE_LENGTH == 0).then(|| (block.field(24, 4) + block.field(28, 4)) as usize)
        };
        let record_sizes =
            Arc::new(HashMap::from_iter(blocks.iter().map(|(_, block)| (block.field(0, 8), size(block)))));
        for (address, block) in &blocks {
            self.add_channels(block.link(1), seen)?;
            self.groups.push(Group {
                address: *address,
                name: self.storage.text(block.link(2))?,
                data: data_group.link(2),
                id: block.field(0, 8),
                id_size: data_group.field(0, 1) as usize,
                record_sizes: Arc::clone(&record_sizes),
                count: self.unfinalised.is_none().then(|| block.field(8, 8)),
                data_bytes: block.field(24, 4) as usize,
                invalidation_bytes: block.field(28, 4) as usize,
                master: if block.field(16, 2) & REMOTE_MASTER == 0 { *address } else { block.link(6) },
            });
        }
        Ok(())
    }

    /// With the members of structures.
    fn add_channels(&mut self, first: u64, seen: &mut HashSet<u64>) -> Result<(), Diagnostic> {
        let mut lists = vec![first];
        while let Some(list) = lists.pop() {
            for (address, block) in self.storage.chain(list, b"CN")? {
                if !seen.insert(address) {
                    return Err(damaged(format!("the channel at byte {address} is listed twice")));
                }
                if block.link(1) != 0 && self.storage.header(block.link(1))?.0 == *b"CN" {
                    lists.push(block.link(1));
                }
                self.channels.push(Channel::new(self.storage.text(block.link(2))?, self.groups.len(), &block));
            }
        }
        Ok(())
    }

    /// The channel or array element of a name. `name@2` or `name@Engine` picks a group, by number or by name.
    pub(super) fn find(&self, written: &str, within: Option<usize>) -> Result<Option<Channel>, Diagnostic> {
        let (name, group) = match written.rsplit_once('@') {
            Some((name, group)) if self.index.best(written).is_empty() => (name, Some(group)),
            _ => (written, None),
        };
        let is_meant = |channel: &&Channel| {
            within.is_none_or(|within| within == channel.group)
                && group.is_none_or(|group| {
                    group == channel.group.to_string() || key(group) == key(&self.groups[channel.group].name)
                })
        };
        let named = |name: &str| {
            let alike = self.index.best(name.split('\\').next().unwrap_or_default()).into_iter();
            let alike = alike.map(|entry| &self.channels[entry.position]);
            alike.filter(is_meant).filter(|channel| !name.contains('\\') || channel.name == name).collect::<Vec<_>>()
        };
        let (found, indices) = match (named(name), name.find('[')) {
            (found, Some(at)) if found.is_empty() => (named(&name[..at]), &name[at..]),
            (found, _) => (found, ""),
        };
        match found.as_slice() {
            [] => Ok(None),
            [channel] => channel.element(&self.storage, indices).map(Some),
            [first, ..] => {
                let list: Vec<_> = found.iter().take(20).map(|channel| self.describe(channel)).collect();
                let more = if found.len() > list.len() {
                    format!(", or {} more", found.len() - list.len())
                } else {
                    String::new()
                };
                let error = Diagnostic::error(
                    codes::AMBIGUOUS_COLUMN,
                    format!("`{name}` could be {}{more}", list.join(" or ")),
                );
                Err(error.hint(format!("say which, as in `--map SIGNAL={}@{}`", first.name, first.group)))
            }
        }
    }

    pub(super) fn describe(&self, channel: &Channel) -> String {
        let name = &self.groups[channel.group].name;
        let name = if name.is_empty() { String::new() } else { format!(" ({})", crate::quantity::brief(name)) };
        format!("`{}` in group {}{name}", crate::quantity::brief(&channel.name), channel.group)
    }

    /// The channel that holds a group's times.
    pub(super) fn master(&self, group: usize) -> Result<Channel, Diagnostic> {
        let holds_times = |channel: &&Channel| self.groups[channel.group].address == self.groups[group].master;
        let master = self.channels.iter().filter(holds_times).find(|channel| channel.is_time_master());
        master
            .cloned()
            .ok_or_else(|| bad_mdf(format!("group {group} has no time channel")).hint("name one with `--time`"))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.channels.iter().map(|channel| channel.name.as_str())
    }
}
