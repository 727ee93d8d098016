//! Reads the `browser` section of an environment in `reprise.yaml`.

use super::fields::{Reader, items};
use super::yaml::{YamlNode, YamlValue};
use crate::problem::Mistake;
use crate::settings::{BrowserName, BrowserSettings, ColorScheme};

const PERMISSIONS: [&str; 7] =
    ["geolocation", "notifications", "camera", "microphone", "midi", "persistent-storage", "screen-wake-lock"];

pub(super) fn browser(reader: &mut Reader, node: &YamlNode) -> BrowserSettings {
    if matches!(node.value, YamlValue::Text { .. }) {
        let name = reader.choice(node, "`browser`", BrowserName::CHOICES).unwrap_or_default();
        return BrowserSettings { name, ..BrowserSettings::default() };
    }
    let known = [
        "name",
        "viewport",
        "locale",
        "timezone",
        "device",
        "mobile",
        "scale",
        "user_agent",
        "permissions",
        "geolocation",
        "color_scheme",
    ];
    let fields = reader.fields(node, "`browser`", &known);
    let device = fields.get("device").and_then(|node| reader.choice(node, "`device`", &DEVICES));
    let base = device.map_or_else(BrowserSettings::default, |(viewport, scale, user_agent)| BrowserSettings {
        viewport,
        scale,
        mobile: true,
        user_agent: Some(user_agent.to_owned()),
        ..BrowserSettings::default()
    });
    let geolocation = fields.get("geolocation").and_then(|node| geolocation(reader, node));
    let asked = fields.get("permissions").map(|node| items(node)).unwrap_or_default();
    let asked =
        asked.iter().filter_map(|node| reader.choice(node, "a permission", &PERMISSIONS.map(|name| (name, name))));
    // A position is of no use to a page that may not ask for it.
    let permissions: std::collections::BTreeSet<&str> = asked.chain(geolocation.map(|_| "geolocation")).collect();
    BrowserSettings {
        geolocation,
        permissions: permissions.into_iter().map(str::to_owned).collect(),
        color_scheme: fields
            .get("color_scheme")
            .and_then(|node| reader.choice(node, "`color_scheme`", ColorScheme::CHOICES)),
        name: fields
            .get("name")
            .and_then(|node| reader.choice(node, "`name`", BrowserName::CHOICES))
            .unwrap_or_default(),
        viewport: reader.parsed(fields.get("viewport"), "`viewport`", viewport).unwrap_or(base.viewport),
        locale: reader.parsed(fields.get("locale"), "`locale`", locale),
        timezone: reader.parsed(fields.get("timezone"), "`timezone`", timezone),
        user_agent: fields.get("user_agent").and_then(|node| reader.prose(node, "`user_agent`")).or(base.user_agent),
        mobile: reader.flag(fields.get("mobile"), "`mobile`").unwrap_or(base.mobile),
        scale: reader.parsed(fields.get("scale"), "`scale`", scale).unwrap_or(base.scale),
    }
}

type Device = ((u32, u32), f64, &'static str);

const ANDROID: &str =
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36";

const IPHONE: &str = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) \
                      Version/18.6 Mobile/15E148 Safari/604.1";

const DEVICES: [(&str, Device); 2] = [("phone", ((412, 915), 2.0, ANDROID)), ("iphone", ((390, 844), 3.0, IPHONE))];

fn viewport(text: &str) -> Result<(u32, u32), Mistake> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (100..=8192).contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some((side(width)?, side(height)?)));
    sides.ok_or_else(|| "write it like 1280x720, each side from 100 to 8192".into())
}

fn locale(text: &str) -> Result<String, Mistake> {
    let parts: Vec<&str> = text.split(['-', '_']).collect();
    let valid =
        parts.iter().all(|part| (2..=8).contains(&part.len()) && part.chars().all(|c| c.is_ascii_alphanumeric()));
    (valid && parts[0].len() <= 3).then(|| parts.join("-")).ok_or_else(|| "write it like en-GB".into())
}

fn timezone(text: &str) -> Result<String, Mistake> {
    let zone = jiff::tz::TimeZone::get(text).ok();
    let name = zone.as_ref().and_then(|zone| zone.iana_name());
    name.map(str::to_owned).ok_or_else(|| "use an IANA name, such as Europe/Paris".into())
}

fn scale(text: &str) -> Result<f64, Mistake> {
    text.parse().ok().filter(|scale| (0.5..=4.0).contains(scale)).ok_or_else(|| "use a number from 0.5 to 4".into())
}

fn geolocation(reader: &mut Reader, node: &YamlNode) -> Option<(f64, f64)> {
    let fields = reader.fields(node, "`geolocation`", &["latitude", "longitude"]);
    let mut degrees = |key: &str, most: f64| {
        let parse = |text: &str| {
            text.parse()
                .ok()
                .filter(|degrees: &f64| degrees.abs() <= most)
                .ok_or_else(|| format!("use a number from -{most} to {most}").into())
        };
        let node = super::config::required(reader, fields.get(key), &node.place, key)?;
        reader.parsed(Some(&node), &format!("`{key}`"), parse)
    };
    degrees("latitude", 90.0).zip(degrees("longitude", 180.0))
}
