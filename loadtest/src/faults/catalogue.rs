//! Reads the scenarios in `loadtest/faults`, and the faults and tests that they name.

use super::rule::FaultRule;
use super::scenario::{FaultApp, Scenario};
use anyhow::{Context, Result, anyhow};
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/faults");

pub struct Catalogue {
    pub scenarios: Vec<Scenario>,
    faults: BTreeMap<String, Vec<FaultRule>>,
    shop: BTreeMap<String, String>,
    django: BTreeMap<String, String>,
}

impl Catalogue {
    pub fn read() -> Result<Self> {
        Ok(Self {
            scenarios: read("scenarios.yaml")?,
            faults: read("faults.yaml")?,
            shop: read("shop.yaml")?,
            django: read("django.yaml")?,
        })
    }

    pub fn rules(&self, faults: &[String]) -> Result<Vec<FaultRule>> {
        let mut rules = Vec::new();
        for name in faults {
            rules.extend_from_slice(self.faults.get(name).with_context(|| format!("there is no fault {name:?}"))?);
        }
        Ok(rules)
    }

    pub fn test(&self, app: FaultApp, id: &str) -> Result<&str> {
        let tests = match app {
            FaultApp::Shop => &self.shop,
            FaultApp::Django => &self.django,
        };
        tests.get(id).map(String::as_str).with_context(|| format!("there is no test {id:?}"))
    }
}

fn read<T: DeserializeOwned>(name: &str) -> Result<T> {
    let path = Path::new(FOLDER).join(name);
    let text = fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
    serde_saphyr::from_str(&text).map_err(|error| anyhow!("{}: {error}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::Catalogue;

    #[test]
    fn every_name_in_a_scenario_is_known() {
        let catalogue = Catalogue::read().unwrap();
        assert!(catalogue.scenarios.len() >= 60);
        for scenario in &catalogue.scenarios {
            catalogue.rules(&scenario.always).unwrap();
            catalogue.rules(&scenario.faults).unwrap();
            for id in scenario.tests() {
                catalogue.test(scenario.app, id).unwrap();
            }
        }
    }
}
