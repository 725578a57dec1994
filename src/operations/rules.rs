//! Listing the rules between two rules.

use super::argument::positive;
use super::declaration::operation;
use super::value::{Items, List, ToValue, Value};
use crate::analysis::RuleSpace;
use crate::error::{Error, Result};
use crate::phrase::{Term, phrase};
use crate::rule::Rule;
use crate::universe::Universe;

/// No more than 2 to this power of rules are listed.
const MAX_LISTED_BITS: u32 = 32;

operation! {
    /// List the rules between a minimum and a maximum, or a sample of them
    ///
    /// `identify` gives the two for a pattern. If both are totalistic, so are the rules between them.
    Standalone "rules": Rules -> RuleList;
    required {
        /// The conditions that every rule has
        min: Rule,
        /// The conditions that a rule may have
        max: Rule,
    }
    optional {
        /// Only so many, in random order and none twice
        #[parameter(value_name = "N")]
        sample: Option<u64> where positive,
        /// Which sample; the same number gives the same rules [default: 0]
        #[parameter(value_name = "N", requires = "sample")]
        seed: Option<u64>,
        /// Include non-totalistic rules, even between two totalistic ones
        isotropic: bool,
    }
}

/// What [`Rules`] gives. The rules are made as they are read.
#[derive(Clone, Debug)]
pub struct RuleList {
    space: RuleSpace,
    count: u64,
    /// For a sample.
    seed: Option<u64>,
}

impl Rules {
    fn perform(&self, _: &Universe) -> Result<RuleList> {
        let space = RuleSpace::new(&self.min, &self.max, self.isotropic)?;
        let bits = space.free_conditions();
        let count = self.sample.map_or(u128::MAX, u128::from).min(1 << bits);
        if count > 1 << MAX_LISTED_BITS {
            return Err(Error::limit(
                format!(
                    "there are 2^{bits} such rules, and the limit of a list is 2^{MAX_LISTED_BITS}"
                ),
                phrase!["take some of them with ", Term::Option("sample")],
            ));
        }
        let seed = self.sample.map(|_| self.seed.unwrap_or(0));
        Ok(RuleList { space, count: count as u64, seed })
    }
}

impl RuleList {
    /// The rules. A whole list starts with the minimum, and ends with the maximum.
    pub fn iter(&self) -> impl Iterator<Item = Rule> + Send + use<> {
        let Self { space, count, seed } = self.clone();
        let places = (0..count).map(u128::from);
        places.map(move |place| space.rule(seed.map_or(place, |seed| space.shuffled(place, seed))))
    }
}

impl Items for RuleList {
    fn count(&self) -> u64 {
        self.count
    }

    fn values(&self) -> Box<dyn Iterator<Item = Value> + '_> {
        Box::new(self.iter().map(|rule| rule.to_value()))
    }
}

impl ToValue for RuleList {
    fn to_value(&self) -> Value {
        Value::List(List::new(self.clone()))
    }
}
