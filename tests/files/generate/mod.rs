//! Random configurations. One set of dice picks what a module says, and another how it is typed.

mod model;
mod typist;

use proptest::collection::vec;
use proptest::prelude::*;
use std::fmt;
pub use typist::{BYSTANDER, HEREDOC_BODY};

/// Choices that shrink towards the first, and plainest, of each.
pub struct Dice<'a>(std::slice::Iter<'a, u8>);

impl Dice<'_> {
    fn below(&mut self, bound: usize) -> usize {
        usize::from(self.0.next().copied().unwrap_or(0)) * bound / 256
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == odds - 1
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

#[derive(Clone)]
pub struct Configuration {
    /// With random layout. Each comment holds `note` or, if its argument is stripped, `gone`,
    /// and then a number of its own.
    pub text: String,
    /// The same module with no comments and the usual layout.
    pub plain: String,
}

impl fmt::Debug for Configuration {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "\n{}", self.text)
    }
}

pub fn configuration() -> impl Strategy<Value = Configuration> {
    (vec(any::<u8>(), 150), vec(any::<u8>(), 900)).prop_map(|(meaning, layout)| {
        let module = model::module(&mut Dice(meaning.iter()));
        Configuration {
            text: typist::type_out(&module, Dice(layout.iter())),
            plain: typist::type_out(&module, Dice([].iter())),
        }
    })
}
