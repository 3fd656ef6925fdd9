//! Functions over numbers.

use crate::terraform::types::Type;
use crate::terraform::value::Value;
use std::cmp::Ordering;

/// Terraform's own limit on `range`.
const MAX_RANGE: usize = 1024;

pub fn call<'a>(name: &str, arguments: &[Value<'a>]) -> Option<Value<'a>> {
    let extreme = |wanted: Ordering| {
        let pick = |best: &Value<'a>, next: &Value<'a>| {
            Some(if next.compare(best)? == wanted { next } else { best }.clone())
        };
        arguments[1..]
            .iter()
            .try_fold(arguments[0].plain().clone(), |best, next| pick(&best, next.plain()))
    };
    match (name, arguments) {
        ("min", _) => extreme(Ordering::Less),
        ("max", _) => extreme(Ordering::Greater),
        ("abs", [number]) => match number.compare(&Value::Number(0.0))? {
            Ordering::Less => number.negated(),
            _ => Some(number.plain().clone()),
        },
        ("ceil", [number]) => number.rounded(f64::ceil),
        ("floor", [number]) => number.rounded(f64::floor),
        ("range", _) => range(arguments),
        _ => None,
    }
}

fn range<'a>(arguments: &[Value<'a>]) -> Option<Value<'a>> {
    let numbers: Vec<f64> = arguments.iter().map(Value::as_number).collect::<Option<_>>()?;
    let (start, end, step) = match *numbers.as_slice() {
        [end] => (0.0, end, if end < 0.0 { -1.0 } else { 1.0 }),
        [start, end] => (start, end, if end < start { -1.0 } else { 1.0 }),
        [start, end, step] => (start, end, step),
        _ => return None,
    };
    let length = ((end - start) / step).ceil();
    let is_whole = start.fract() == 0.0 && step.fract() == 0.0;
    (is_whole && (end - start) * step >= 0.0 && length <= MAX_RANGE as f64 && step != 0.0).then(
        || {
            let items =
                (0..length as usize).map(|index| Value::number(start + index as f64 * step));
            Value::list(items).with_element(Some(Type::Number))
        },
    )
}
