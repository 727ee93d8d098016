//! Repeated measurements of one thing.

use std::fmt;
use std::time::Duration;

/// Shown as `median (min–max)`.
#[derive(Default)]
pub struct Timings {
    sorted: Vec<Duration>,
}

impl Timings {
    pub fn push(&mut self, time: Duration) {
        self.sorted.push(time);
        self.sorted.sort();
    }

    pub fn median(&self) -> Duration {
        match self.sorted.len() {
            0 => Duration::ZERO,
            count => (self.sorted[(count - 1) / 2] + self.sorted[count / 2]) / 2,
        }
    }
}

impl fmt::Display for Timings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Some(min), Some(max)) = (self.sorted.first(), self.sorted.last()) else {
            return f.write_str("not measured");
        };
        write!(f, "{:.2} s ({:.2}–{:.2})", self.median().as_secs_f64(), min.as_secs_f64(), max.as_secs_f64())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shows_the_median_and_the_range() {
        let cases: [(&[u64], &str); 3] =
            [(&[], "not measured"), (&[9, 1, 2], "2.00 s (1.00–9.00)"), (&[4, 1, 9, 3], "3.50 s (1.00–9.00)")];
        for (seconds, expected) in cases {
            let mut timings = Timings::default();
            for &time in seconds {
                timings.push(Duration::from_secs(time));
            }
            assert_eq!(timings.to_string(), expected);
        }
    }
}
