//! Campaigns.

use super::literal::text;
use super::scenario::step;
use crate::ast::{Campaign, CampaignMember, Step};
use crate::parser::{Head, Parser};

pub fn campaign(p: &mut Parser, head: Head) -> Option<Campaign> {
    let (name, mut members, mut steps) = (text(p)?, Vec::new(), Vec::new());
    p.list_block(|p| {
        if at_variation(p) {
            steps.push(step(p)?);
        } else {
            members.push(member(p)?);
        }
        Some(())
    })?;
    Some(Campaign { doc: head.doc, name, members, steps, span: p.span_from(head.mark) })
}

fn member(p: &mut Parser) -> Option<CampaignMember> {
    let name = text(p)?;
    Some(CampaignMember { name, steps: if p.at("{") { p.block(variation)? } else { Vec::new() } })
}

fn at_variation(p: &mut Parser) -> bool {
    p.at("sweep") || p.at("repeat")
}

fn variation(p: &mut Parser) -> Option<Step> {
    if at_variation(p) { step(p) } else { p.expected("`sweep` or `repeat`") }
}
