//! What every fix for the AWS provider has to pass.

use super::groups::{self, GROUP};
use super::provider::AWS;
use crate::kit::{Context, Fix, Refusal};

/// The first release that works with Terraform 0.12, whose syntax the rewrites use.
const FIRST_MODERN: [u64; 3] = [2, 7, 0];

pub fn review<'a>(context: &Context<'a>, fix: &mut Fix<'a>) -> Result<(), Refusal> {
    if let Some(held) = context.provider_held_below(AWS, FIRST_MODERN) {
        let why = format!(
            "the AWS provider is held at \"{held}\", which predates Terraform 0.12, and the rewrite needs 0.12"
        );
        return Err(Refusal::new(why, "upgrade both first"));
    }
    for write in fix.writes.iter().filter(|it| it.resource.type_name() == GROUP) {
        if groups::refreshes_on(&context.instances(write.resource), &write.attribute) {
            return Err(Refusal::new(
                format!(
                    "`instance_refresh` is triggered by `{}`, so the rewrite could replace the group's instances",
                    write.attribute
                ),
                format!("when that suits you, {}", fix.summary),
            ));
        }
    }
    Ok(())
}
