//! What it takes to hold a rewrite to a plan, and to take it back.

pub mod gate;
pub mod generated;
pub mod janitor;
pub mod planner;
pub mod record;
pub mod reversal;
pub mod shadow;
