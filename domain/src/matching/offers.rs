//! Whether a list offers the options that a check names.

use super::judge::mismatch;
use super::{Observation, Want, locate};
use crate::failure::Failure;
use reprise_language::sentence::{Offer, Target};
use reprise_language::text::{self, quoted};

pub fn judge(target: &Target, offer: Offer, options: &[String], page: &Observation) -> Result<(), Failure> {
    let offered = &locate::choose(target, Want::List, page).map_err(|miss| miss.failure(target))?.element.options;
    // An option may have a description on a line of its own.
    let is_it = |own: &str, option: &str| {
        own.lines().take(1).chain([own]).any(|name| text::same(name, option) || text::same_but_for_icons(name, option))
    };
    let listed = |options: &[String]| {
        text::shorten(&Vec::from_iter(options.iter().map(|option| quoted(option))).join(", "), 300)
    };
    let (holds, verb) = match offer {
        // A list that shows no options may only have failed to load them.
        _ if offered.is_empty() => return Err(mismatch(format!("{target} shows no options"), listed(options), "none")),
        Offer::Includes => (options.iter().all(|option| offered.iter().any(|own| is_it(own, option))), "offer"),
        Offer::Excludes => (!options.iter().any(|option| offered.iter().any(|own| is_it(own, option))), "not offer"),
        Offer::Exactly => (
            offered.len() == options.len() && offered.iter().zip(options).all(|(own, option)| is_it(own, option)),
            "offer exactly",
        ),
    };
    let wanted = format!("{verb} {}", listed(options));
    if holds {
        Ok(())
    } else {
        Err(mismatch(format!("{target} offers {}, and should {wanted}", listed(offered)), wanted, listed(offered)))
    }
}
