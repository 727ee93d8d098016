//! A load run's percentiles, and its plot.

use std::path::Path;

use anyhow::Result;
use plotters::prelude::*;

use super::audit::Sample;
use super::faults::Done;

/// Such as `p50 20, p90 31, p99 58, max 90 ms`.
pub fn percentiles(milliseconds: impl Iterator<Item = i64>) -> String {
    let mut sorted: Vec<i64> = milliseconds.collect();
    sorted.sort_unstable();
    let [p50, p90, p99, max] = [50, 90, 99, 100].map(|rank| percentile(&sorted, rank));
    format!("p50 {p50}, p90 {p90}, p99 {p99}, max {max} ms")
}

/// By nearest rank.
fn percentile(sorted: &[i64], rank: usize) -> i64 {
    sorted.get((sorted.len() * rank).div_ceil(100).saturating_sub(1)).copied().unwrap_or(0)
}

/// For each second, the attempts that ended and the p99 wait of those that started. Faults are shaded.
pub fn plot(path: &Path, start: i64, samples: &[Sample], faults: &[Done]) -> Result<()> {
    let second = |at: i64| ((at - start).max(0) / 1000) as usize;
    let seconds = samples.iter().map(|sample| second(sample.finished_at)).max().unwrap_or(0) + 1;
    let mut ended = vec![0; seconds];
    let mut waits = vec![Vec::new(); seconds];
    for sample in samples {
        ended[second(sample.finished_at)] += 1;
        waits[second(sample.started_at).min(seconds - 1)].push(sample.started_at - sample.ready_at);
    }
    waits.iter_mut().for_each(|waits| waits.sort_unstable());
    let waits = waits.iter().map(|sorted| percentile(sorted, 99)).collect();
    let root = SVGBackend::new(path, (1000, 600)).into_drawing_area();
    root.fill(&WHITE)?;
    for (area, (title, values)) in root
        .split_evenly((2, 1))
        .iter()
        .zip([("attempts ended a second", ended), ("p99 from ready to started, ms", waits)])
    {
        let top = values.iter().max().map_or(1, |max| max + max / 3 + 1);
        let mut chart = ChartBuilder::on(area)
            .margin(12)
            .x_label_area_size(36)
            .y_label_area_size(64)
            .build_cartesian_2d(0..seconds, 0..top)?;
        chart.configure_mesh().light_line_style(TRANSPARENT).x_desc("seconds").y_desc(title).draw()?;
        for (done, row) in faults.iter().zip(0..) {
            chart.draw_series([Rectangle::new(
                [(second(done.from), 0), (second(done.to) + 1, top)],
                RED.mix(0.1).filled(),
            )])?;
            let place = (second(done.from), top - top * (row % 3) / 14);
            chart.draw_series([Text::new(format!("{:?}", done.fault), place, ("sans-serif", 13))])?;
        }
        chart.draw_series(LineSeries::new(values.into_iter().enumerate(), BLUE.stroke_width(2)))?;
    }
    Ok(root.present()?)
}

#[cfg(test)]
mod tests {
    #[test]
    fn percentiles_are_by_nearest_rank() {
        assert_eq!(super::percentiles((1..=200).rev()), "p50 100, p90 180, p99 198, max 200 ms");
    }
}
