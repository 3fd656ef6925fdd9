//! What changes the desired capacity of an Auto Scaling group.

use crate::codemods::aws::asg_ecs_managed_tag::{CAPACITY_PROVIDER, GROUP_ARGUMENT};

use crate::terraform::{Declaration, Instance, Value};
use std::rc::Rc;

const POLICY: &str = "aws_autoscaling_policy";
const SCHEDULE: &str = "aws_autoscaling_schedule";
/// In a schedule, this leaves a size as it is.
const UNCHANGED: f64 = -1.0;

pub fn scalers<'a>(group: &Instance<'a>, size: &str) -> Vec<&'a Declaration<'a>> {
    let mut found = naming(group, SCHEDULE);
    found.retain(|schedule| changes(schedule, group, size));
    // A schedule can move the bounds. The others stay within them.
    if size == "desired_capacity"
        && !group.argument("min_size").same_as(&group.argument("max_size"))
    {
        found.extend(naming(group, POLICY).into_iter().filter(|policy| is_active(policy)));
        let providers = group.referrers(CAPACITY_PROVIDER, GROUP_ARGUMENT);
        found.extend(providers.into_iter().filter(|provider| manages_scaling(provider)));
    }
    found.iter().map(|scaler| scaler.declaration).collect()
}

fn naming<'a>(group: &Instance<'a>, type_name: &str) -> Vec<Rc<Instance<'a>>> {
    const ARGUMENT: &str = "autoscaling_group_name";
    let name = group.argument("name").as_text();
    let by_text = name.map(|name| group.env.scope.resources_naming(&name, type_name, ARGUMENT));
    [group.referrers(type_name, ARGUMENT), by_text.unwrap_or_default()].concat()
}

fn changes<'a>(schedule: &Instance<'a>, group: &Instance<'a>, size: &str) -> bool {
    // A size that the schedule leaves out is 0.
    let scheduled =
        Some(schedule.argument(size)).filter(|it| !it.is_null()).unwrap_or(Value::Number(0.0));
    scheduled.as_number() != Some(UNCHANGED) && !scheduled.same_as(&group.argument(size))
}

fn is_active(policy: &Instance<'_>) -> bool {
    let only_forecasts = |mode: &Value<'_>| mode.is_null() || mode.prefix() == "ForecastOnly";
    let modes = policy.arguments_at("predictive_scaling_configuration.mode");
    policy.argument("enabled").as_bool() != Some(false) && !modes.iter().any(only_forecasts)
}

fn manages_scaling(provider: &Instance<'_>) -> bool {
    let statuses = provider.arguments_at("auto_scaling_group_provider.managed_scaling.status");
    statuses.iter().any(|status| !status.is_null() && status.may_equal(&Value::string("ENABLED")))
}
