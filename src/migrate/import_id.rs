//! Fills in a type's import ID from the code, a state or a plan.

use crate::kit::{IdPart, ResourceType};
use crate::syntax::quote;
use crate::terraform::state::Stored;
use crate::terraform::{Declaration, Doubt, Hint, Instance, Root, Value};

/// An argument's text. `None` if it is not set.
pub type Text = Option<Result<String, Doubt>>;

/// The object that a new resource belongs to.
pub struct Parent<'p> {
    pub id: Result<String, Doubt>,
    /// How the root module can refer to the ID, if it can.
    pub reference: Option<String>,
    pub stored: Option<&'p Stored>,
}

/// What is known of one instance of a resource.
pub trait Attributes {
    /// `path` is `name` or `block.name`.
    fn text(&self, path: &str) -> Text;
    /// `None` if the parent does not exist yet.
    fn parent(&self, argument: &str, types: &[&ResourceType]) -> Option<Parent<'_>>;
}

pub struct ImportId {
    /// With a `<PLACEHOLDER>` for each unknown part.
    pub text: String,
    pub doubts: Vec<Doubt>,
    /// Whether a state could tell all that is in doubt.
    pub needs_only_state: bool,
    /// An expression for the root module, unless a part is unknown there too.
    pub code: Option<String>,
}

impl ImportId {
    pub fn known(text: &str) -> Self {
        let code = Some(quote(text));
        Self { text: text.to_owned(), doubts: Vec::new(), needs_only_state: true, code }
    }

    /// `None` if there is no object to import.
    pub fn of(of_type: &ResourceType, attributes: &impl Attributes) -> Option<Self> {
        let mut id = Self::known("");
        let mut stored = None;
        for part in of_type.import_id {
            match *part {
                IdPart::Text(text) => id.push(text),
                IdPart::Parent(argument, types) => {
                    let parent = attributes.parent(argument, types)?;
                    stored = parent.stored;
                    match parent.id {
                        Ok(text) => id.push(&text),
                        Err(doubt) => id.push_gap(types[0].noun, doubt, parent.reference),
                    }
                }
                IdPart::Key { noun, arguments } => {
                    let unset = || Err(Doubt::new(format!("the {}'s {noun}", of_type.noun)));
                    let set = arguments.iter().find_map(|path| attributes.text(path));
                    let key = set.unwrap_or_else(unset);
                    if key
                        .as_ref()
                        .is_ok_and(|key| stored.is_some_and(|it| !it.may_have_child(key)))
                    {
                        return None;
                    }
                    id.push_from_code(noun, key);
                }
            }
        }
        Some(id.in_region_of(attributes))
    }

    /// A resource with a `region` of its own is imported as `ID@REGION`.
    pub fn in_region_of(mut self, attributes: &impl Attributes) -> Self {
        if let Some(region) = attributes.text("region") {
            self.push("@");
            self.push_from_code("region", region);
        }
        self
    }

    fn push(&mut self, text: &str) {
        self.text.push_str(text);
        match &mut self.code {
            // Quoted as a whole, as two parts could make a `${` between them.
            Some(code) if self.doubts.is_empty() => *code = quote(&self.text),
            Some(code) => code.replace_range(code.len() - 1.., &quote(text)[1..]),
            None => {}
        }
    }

    fn push_from_code(&mut self, noun: &str, part: Result<String, Doubt>) {
        match part {
            Ok(text) => self.push(&text),
            Err(doubt) => {
                self.needs_only_state = false;
                self.push_gap(noun, doubt, None);
            }
        }
    }

    fn push_gap(&mut self, noun: &str, doubt: Doubt, reference: Option<String>) {
        self.text += &format!("<{}>", noun.to_uppercase().replace(' ', "_"));
        self.doubts.push(doubt);
        self.code = self.code.take().zip(reference).map(|(mut code, reference)| {
            code.insert_str(code.len() - 1, &format!("${{{reference}}}"));
            code
        });
    }
}

impl Attributes for Instance<'_> {
    fn text(&self, path: &str) -> Text {
        let value = self.arguments_at(path).into_iter().next()?;
        (!value.is_null()).then(|| text_of(&value))
    }

    fn parent(&self, argument: &str, types: &[&ResourceType]) -> Option<Parent<'_>> {
        let value = self.argument(argument);
        let state = self.env.scope.root().and_then(Root::state);
        let origins = value.origins();
        let type_of = |it: &Declaration<'_>| {
            types.iter().find(|of_type| it.kind() == "resource" && it.type_name() == of_type.name)
        };
        let only = origins.first().filter(|_| origins.len() == 1);
        let (parent, of_type) =
            match only.and_then(|it| Some((&it.instance, type_of(it.instance.declaration)?))) {
                Some(found) if value.origin().is_some() || self.address().is_err() => found,
                _ => return Some(Parent { id: text_of(&value), reference: None, stored: None }),
            };
        let (stored, address) = (parent.in_state(), parent.address().ok());
        let id = match stored.and_then(|it| it.id.clone()) {
            Some(id) => Ok(id),
            None if state.is_some() && address.is_some() => return None,
            None => id_in_code(parent, of_type),
        };
        // Expressions in import blocks came with Terraform 1.6.
        let scope = parent.env.scope;
        let is_in_reach = of_type.named_by.is_none()
            && scope.call().is_none()
            && super::roots::held_below(scope, 6).is_none();
        let reference = address.filter(|_| is_in_reach).map(|address| address + ".id");
        Some(Parent { id, reference, stored })
    }
}

fn id_in_code(instance: &Instance<'_>, of_type: &ResourceType) -> Result<String, Doubt> {
    let unknown = |what: String| {
        Err(Doubt::new(format!("the {}'s {what}", of_type.noun)).with_hint(Hint::State))
    };
    let Some(argument) = of_type.named_by else { return unknown("ID".to_owned()) };
    match instance.argument(argument) {
        _ if instance.declaration.ignores(argument) => {
            unknown(format!("{argument}, as it ignores changes to it"))
        }
        name if name.is_null() || name.as_text().as_deref() == Some("") => {
            unknown(format!("{argument}, which is generated"))
        }
        name => text_of(&name),
    }
}

fn text_of(value: &Value<'_>) -> Result<String, Doubt> {
    let doubt = || value.doubt().unwrap_or_else(|| Doubt::new("a value that is not text"));
    value.as_text().map(|text| text.to_string()).ok_or_else(doubt)
}
