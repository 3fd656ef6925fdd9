//! What a random module says: resources that the three core codemods rewrite.

use super::Dice;
use Value::{Atom, Call, Conditional, Heredoc, List, Map};

pub enum Value {
    Atom(&'static str),
    Heredoc,
    List(Vec<Value>),
    Map(Vec<(&'static str, Value)>),
    Call(&'static str, Vec<Value>),
    Conditional(Box<[Value; 3]>),
}

pub enum Item {
    Attribute(&'static str, Value),
    Block(String, Vec<Item>),
}

/// The arguments that the generated policies do not take.
pub const STRIPPED: [&str; 3] = ["cooldown", "scaling_adjustment", "step_adjustment"];

pub fn module(dice: &mut Dice<'_>) -> Vec<Item> {
    let resource = |index| {
        let (kind, body): (_, fn(&mut Dice<'_>) -> Vec<Item>) = match dice.below(6) {
            0..3 => ("aws_instance", instance),
            3..5 => ("aws_autoscaling_group", group),
            _ => ("aws_autoscaling_policy", policy),
        };
        let mut items = body(dice);
        items.extend(dice.one_in(2).then(|| Item::Attribute("unrelated", text(dice))));
        items.extend(dice.one_in(4).then_some(Item::Attribute("count", Atom("2"))));
        for last in (1..items.len()).rev() {
            items.swap(last, last - dice.below(last + 1));
        }
        block(&format!("resource \"{kind}\" \"r{index}\""), items)
    };
    (0..2).map(resource).collect()
}

fn block(header: &str, items: Vec<Item>) -> Item {
    Item::Block(header.to_owned(), items)
}

fn dynamic(name: &str, for_each: Value, content: Vec<Item>) -> Item {
    let items = vec![Item::Attribute("for_each", for_each), block("content", content)];
    block(&format!("dynamic \"{name}\""), items)
}

fn either(yes: Value, no: Value) -> Value {
    Conditional(Box::new([Atom("var.on"), yes, no]))
}

fn text(dice: &mut Dice<'_>) -> Value {
    match dice.below(6) {
        0..4 => {
            Atom(dice.pick(&["\"a\"", "var.name", "\"${var.name}\"", "\"né ${var.name} 日本\""]))
        }
        4 => Heredoc,
        _ => either(Atom("\"b\""), Atom("var.name")),
    }
}

fn tags(dice: &mut Dice<'_>) -> Value {
    let map = |dice: &mut Dice<'_>| {
        let keys = ["Name", "\"cost:centre\"", "Équipe"].into_iter().take(1 + dice.below(3));
        Map(keys.map(|key| (key, text(dice))).collect())
    };
    match dice.below(6) {
        0 => Atom("var.tags"),
        1 => Atom("\"${var.tags}\""),
        2 => Call("merge", vec![Atom("var.tags"), map(dice)]),
        3 => either(map(dice), Atom("var.tags")),
        _ => map(dice),
    }
}

/// A `lifecycle` block or none, whose `ignore_changes` holds any of `names`.
fn lifecycle(dice: &mut Dice<'_>, names: &[&'static str]) -> Option<Item> {
    if !dice.one_in(2) && !dice.one_in(2) {
        return None;
    }
    let mut items = Vec::new();
    if !dice.one_in(4) {
        let entries = names.iter().filter(|_| dice.one_in(2)).map(|name| Atom(name));
        items.push(Item::Attribute("ignore_changes", List(entries.collect())));
    }
    items.extend(dice.one_in(3).then_some(Item::Attribute("prevent_destroy", Atom("true"))));
    Some(block("lifecycle", items))
}

fn instance(dice: &mut Dice<'_>) -> Vec<Item> {
    let device = |dice: &mut Dice<'_>, mut items: Vec<Item>| {
        items.extend(dice.one_in(2).then(|| Item::Attribute("tags", tags(dice))));
        items.extend(dice.one_in(2).then_some(Item::Attribute("volume_size", Atom("20"))));
        items
    };
    let named = |name| vec![Item::Attribute("device_name", Atom(name))];
    let mut items = vec![Item::Attribute("volume_tags", tags(dice))];
    items.extend(match dice.below(4) {
        0 => None,
        1 | 2 => Some(block("root_block_device", device(dice, Vec::new()))),
        _ => {
            let switch = either(List(vec![Atom("1")]), List(Vec::new()));
            Some(dynamic("root_block_device", switch, device(dice, Vec::new())))
        }
    });
    items.extend(match dice.below(5) {
        0..3 => None,
        3 => Some(block("ebs_block_device", device(dice, named("\"/dev/sdf\"")))),
        _ => {
            let content = device(dice, named("ebs_block_device.value"));
            Some(dynamic("ebs_block_device", Atom("var.devices"), content))
        }
    });
    items.extend(lifecycle(dice, &["ami", "volume_tags", "user_data", "tags[\"Name\"]"]));
    items
}

fn group(dice: &mut Dice<'_>) -> Vec<Item> {
    let tag = |key, value| {
        let propagates = Item::Attribute("propagate_at_launch", Atom("true"));
        vec![Item::Attribute("key", Atom(key)), Item::Attribute("value", value), propagates]
    };
    let mut items = vec![block("tag", tag("\"Role\"", text(dice)))];
    items.extend(dice.one_in(3).then(|| block("tag", tag("\"Tier\"", text(dice)))));
    if dice.one_in(2) {
        items.push(dynamic("tag", tags(dice), tag("tag.key", Atom("tag.value"))));
    }
    items.extend(lifecycle(dice, &["desired_capacity", "\"min_size\""]));
    items
}

fn policy(dice: &mut Dice<'_>) -> Vec<Item> {
    let policy_type = dice.pick(&["\"TargetTrackingScaling\"", "var.type"]);
    let step = || vec![Item::Attribute("metric_interval_lower_bound", Atom("1"))];
    let mut items = vec![
        Item::Attribute("policy_type", Atom(policy_type)),
        block("target_tracking_configuration", vec![Item::Attribute("target_value", Atom("40"))]),
        Item::Attribute("cooldown", either(Atom("60"), Atom("300"))),
    ];
    items.extend(dice.one_in(2).then_some(Item::Attribute("scaling_adjustment", Atom("1"))));
    items.extend(match dice.below(3) {
        0 => None,
        1 => Some(block("step_adjustment", step())),
        _ => Some(dynamic("step_adjustment", List(vec![Atom("1"), Atom("2")]), step())),
    });
    items.extend(lifecycle(dice, &["cooldown", "name", "scaling_adjustment"]));
    items
}
