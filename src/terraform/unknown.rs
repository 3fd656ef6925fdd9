//! Unknown values: what is kept of them, and whether two may be the same.

use super::Doubt;
use super::collection::{Entry, Kind};
use super::number::Bounds;
use super::types::Type;
use super::value::{MAX_WEIGHT, Origin, Summary, Value};
use std::rc::Rc;

#[derive(Clone)]
pub struct Unknown<'a> {
    pub doubt: Doubt,
    /// How the value starts, if it is a string.
    pub prefix: String,
    /// If there are any, the value is one of these, and `doubt` is only about which.
    pub options: Vec<Value<'a>>,
    /// What it was computed from.
    pub origins: Vec<Origin<'a>>,
    pub(super) value_type: Type,
    /// What it lies between, if it is a number.
    pub(super) bounds: Option<Bounds>,
    /// The same value, before more was learnt of it.
    original: Option<Rc<Self>>,
    pub(super) summary: Summary,
}

impl<'a> Value<'a> {
    pub fn unknown(doubt: Doubt) -> Self {
        Self::partial(doubt, String::new(), Vec::new(), Vec::new())
    }

    pub(super) fn too_large() -> Self {
        Self::unknown(Doubt::at_apply("a value past tfsettle's size limit"))
    }

    fn partial(doubt: Doubt, prefix: String, options: Vec<Self>, origins: Vec<Origin<'a>>) -> Self {
        let mut summary = Summary::of(Some(doubt.clone()), options.iter());
        summary.weight += origins.len() + prefix.len() / 16;
        if summary.is_over_limit() || prefix.len() > MAX_WEIGHT {
            return Self::too_large();
        }
        let mut types = options.iter().map(Self::type_of);
        let shared = types.next().filter(|first| types.all(|other| other == *first));
        let value_type = shared.unwrap_or(Type::Unknown);
        let (bounds, original) = (None, None);
        Self::Unknown(Rc::new(Unknown {
            doubt,
            prefix,
            options,
            origins,
            value_type,
            bounds,
            original,
            summary,
        }))
    }

    /// The same value, with more known of it if it is unknown.
    pub(super) fn refined(mut self, learn: impl FnOnce(&mut Unknown<'a>)) -> Self {
        if let Self::Unknown(unknown) = &mut self {
            let is_new = Rc::strong_count(unknown) == 1;
            let original = unknown.original.clone().or_else(|| (!is_new).then(|| unknown.clone()));
            let unknown = Rc::make_mut(unknown);
            unknown.original = original;
            learn(unknown);
        }
        self
    }

    pub(super) fn retyped(self, value_type: Type) -> Self {
        match &self {
            Self::Unknown(unknown) if unknown.value_type != value_type => {
                self.refined(|it| (it.value_type, it.bounds) = (value_type, None))
            }
            _ => self,
        }
    }

    /// `value` in place of this one, as read from the same attribute.
    pub(super) fn retraced(&self, value: Self) -> Self {
        match self.origin().filter(|_| !value.is_failed()) {
            Some(origin) => Self::Traced(Rc::new((origin.clone(), value))),
            None => value,
        }
    }

    /// An unknown result of computing with `inputs`.
    pub fn derived(inputs: &[Self], prefix: String) -> Self {
        if inputs.iter().any(Self::is_failed) {
            return Self::Failed;
        }
        let doubt = Doubt::combine(inputs.iter().filter_map(Self::doubt));
        let doubt =
            doubt.unwrap_or_else(|| Doubt::new("an expression that tfsettle does not evaluate"));
        let mut seen = foldhash::HashSet::default();
        let mut origins: Vec<Origin<'a>> = inputs.iter().flat_map(Self::origins).collect();
        origins
            .retain(|origin| seen.insert((Rc::as_ptr(&origin.instance), origin.attribute.clone())));
        Self::partial(doubt, prefix, Vec::new(), origins)
    }

    /// An unknown part of this opaque value: the attribute `name`, or else an element.
    pub(super) fn opaque_part(&self, name: Option<&str>) -> Self {
        let mut origins = self.origins();
        for origin in origins.iter_mut().filter(|origin| origin.attribute.is_none()) {
            origin.attribute = name.map(Rc::from);
        }
        let part = |doubt| Self::partial(doubt, String::new(), Vec::new(), origins);
        self.doubt().map_or(Self::Failed, part).retyped(self.type_of().part(name))
    }

    /// One of `options`, with `doubt` as to which.
    pub fn one_of(doubt: Doubt, mut options: Vec<Self>) -> Self {
        options.retain(|option| !option.is_failed());
        let mut prefixes = options.iter().map(Self::prefix);
        let first = prefixes.next().filter(|_| !doubt.sensitive).unwrap_or_default();
        let prefix = prefixes.fold(first, |shared, next| {
            let same = shared.chars().zip(next.chars()).take_while(|(a, b)| a == b);
            same.map(|(character, _)| character).collect()
        });
        Self::partial(doubt, prefix, options, Vec::new())
    }

    /// Whether the two could be the same text.
    pub fn may_equal(&self, other: &Self) -> bool {
        let fits =
            |a: &Self, b: &Self| b.as_text().is_none() && a.prefix().starts_with(&b.prefix());
        match (self.as_text(), other.as_text()) {
            (Some(a), Some(b)) => a == b,
            _ => fits(self, other) || fits(other, self),
        }
    }

    /// Whether the two are certainly the same, known or not.
    pub fn same_as(&self, other: &Self) -> bool {
        match (self.plain(), other.plain()) {
            (Self::Null, Self::Null) => true,
            (Self::Unknown(a), Self::Unknown(b)) => {
                Rc::ptr_eq(a.original.as_ref().unwrap_or(a), b.original.as_ref().unwrap_or(b))
            }
            (Self::Collection(a), Self::Collection(b)) => {
                let same = |(a, b): (&Entry<'a>, &Entry<'a>)| {
                    a.key.same_as(&b.key) && a.value.same_as(&b.value)
                };
                let is_exact = a.gap.is_none()
                    && b.gap.is_none()
                    && (a.kind == Kind::Map) == (b.kind == Kind::Map);
                Rc::ptr_eq(a, b)
                    || (is_exact
                        && a.entries.len() == b.entries.len()
                        && a.entries.iter().zip(&b.entries).all(same))
            }
            _ => self.as_text().is_some_and(|text| Some(text) == other.as_text()),
        }
    }
}
