//! What each function takes and gives. Arguments that do not fit make the call fail.

use crate::terraform::collection::Kind;
use crate::terraform::types::Type;
use crate::terraform::value::Value;

#[derive(Clone, Copy)]
enum Parameter {
    Text,
    Number,
    Texts,
    Bools,
    /// Anything that converts to a list.
    List,
    Set,
    /// A list or a tuple.
    Indexed,
    /// A list, a tuple or a set.
    Sequence,
    Mapping,
    NotNull,
    Anything,
}

use Parameter::{
    Anything, Bools, Indexed, List, Mapping, NotNull, Number, Sequence, Set, Text, Texts,
};

pub struct Signature {
    required: &'static [Parameter],
    /// What further arguments must be, and how many there may be.
    further: (Parameter, usize),
    pub result: Type,
}

pub fn of(name: &str) -> Option<Signature> {
    const NONE: (Parameter, usize) = (Anything, 0);
    let many = |parameter: Parameter| (parameter, usize::MAX);
    let texts = || Type::list(Type::String);
    let (required, further, result): (&[Parameter], _, _) = match name {
        "lower" | "upper" | "title" | "trimspace" | "chomp" | "basename" | "dirname"
        | "urlencode" => (&[Text], NONE, Type::String),
        "trim" | "trimprefix" | "trimsuffix" => (&[Text, Text], NONE, Type::String),
        "startswith" | "endswith" | "strcontains" => (&[Text, Text], NONE, Type::Bool),
        "split" => (&[Text, Text], NONE, texts()),
        "substr" => (&[Text, Number, Number], NONE, Type::String),
        "replace" => (&[Text, Text, Text], NONE, Type::String),
        "regex" | "regexall" => (&[Text, Text], NONE, Type::Unknown),
        "format" => (&[Text], many(Anything), Type::String),
        "formatlist" => (&[Text], many(Anything), texts()),
        "join" => (&[Text, Texts], many(Texts), Type::String),
        "jsonencode" => (&[Anything], NONE, Type::String),
        "jsondecode" => (&[Text], NONE, Type::Unknown),
        "abs" | "ceil" | "floor" => (&[Number], NONE, Type::Number),
        "min" | "max" => (&[Number], many(Number), Type::Number),
        "range" => (&[Number], (Number, 2), Type::list(Type::Number)),
        "tostring" | "tonumber" | "tobool" | "tolist" | "toset" | "tomap" | "sensitive"
        | "nonsensitive" | "ephemeralasnull" => (&[Anything], NONE, Type::Unknown),
        "length" => (&[NotNull], NONE, Type::Number),
        "keys" | "values" => (&[Mapping], NONE, Type::Unknown),
        "lookup" => (&[Mapping, Text], (Anything, 1), Type::Unknown),
        "merge" => (&[], many(Anything), Type::Unknown),
        "concat" => (&[Indexed], many(Indexed), Type::Unknown),
        "coalesce" | "coalescelist" => (&[Anything], many(Anything), Type::Unknown),
        "flatten" | "one" | "reverse" => (&[Sequence], NONE, Type::Unknown),
        "compact" | "sort" => (&[Texts], NONE, texts()),
        "distinct" => (&[List], NONE, Type::Unknown),
        "alltrue" | "anytrue" => (&[Bools], NONE, Type::Bool),
        "element" => (&[Indexed, Number], NONE, Type::Unknown),
        "contains" => (&[Sequence, Anything], NONE, Type::Bool),
        "index" => (&[Indexed, NotNull], NONE, Type::Number),
        "slice" => (&[Indexed, Number, Number], NONE, Type::Unknown),
        "zipmap" => (&[Texts, Indexed], NONE, Type::Unknown),
        "setunion" | "setintersection" => (&[Set], many(Set), Type::Unknown),
        "setsubtract" => (&[Set, Set], NONE, Type::Unknown),
        "setproduct" => (&[Sequence, Sequence], many(Sequence), Type::Unknown),
        _ => return None,
    };
    Some(Signature { required, further, result })
}

impl Signature {
    /// The arguments as the function receives them. `None` if Terraform rejects them.
    pub fn admit<'a>(&self, arguments: &[Value<'a>]) -> Option<Vec<Value<'a>>> {
        let (further, limit) = self.further;
        arguments.len().checked_sub(self.required.len()).filter(|count| *count <= limit)?;
        let parameters = self.required.iter().copied().chain(std::iter::repeat(further));
        parameters.zip(arguments).map(|(parameter, argument)| parameter.admit(argument)).collect()
    }
}

impl Parameter {
    fn admit<'a>(self, argument: &Value<'a>) -> Option<Value<'a>> {
        let converted = |to: Type| Some(argument.converted(&to)).filter(|it| !it.is_failed());
        let fits = match (self, argument.plain()) {
            (Anything, _) => true,
            (_, Value::Null) => false,
            (Text, _) => return converted(Type::String),
            (Number, _) => return converted(Type::Number),
            (Texts, _) => return converted(Type::list(Type::String)),
            (Bools, _) => return converted(Type::list(Type::Bool)),
            (List, _) => return converted(Type::list(Type::Any)),
            (Set, _) => return converted(Type::set(Type::Any)),
            (NotNull, _) | (_, Value::Unknown(_)) => true,
            (Indexed, Value::Collection(it)) => it.kind == Kind::List,
            (Sequence, Value::Collection(it)) => it.kind != Kind::Map,
            (Mapping, Value::Collection(it)) => it.kind == Kind::Map,
            (Mapping, Value::Resource(_) | Value::Module(_)) => true,
            _ => false,
        };
        fits.then(|| argument.clone())
    }
}
