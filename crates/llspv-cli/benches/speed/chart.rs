//! A bar chart, as SVG.

const WIDTH: f64 = 720.0;
const LABELS: f64 = 210.0;
const ROW: usize = 28;

/// A bar for each ratio.
pub fn bars(ratios: &[(String, f64)]) -> String {
    let scale = (WIDTH - LABELS - 60.0) / ratios.iter().map(|row| row.1).fold(1.0, f64::max);
    let row = |(index, (label, ratio)): (usize, &(String, f64))| {
        let (top, length) = (ROW * (index + 1) + 14, ratio * scale);
        let (baseline, label_end, end) = (top + 14, LABELS - 8.0, LABELS + length + 6.0);
        format!(
            r##"<text x="{label_end}" y="{baseline}" text-anchor="end">{label}</text>
<rect x="{LABELS}" y="{top}" width="{length:.0}" height="18" fill="#3b6ea5"/>
<text x="{end:.0}" y="{baseline}">{ratio:.0}×</text>
"##
        )
    };
    let (height, rows) = (ROW * (ratios.len() + 2), ratios.iter().enumerate().map(row).collect::<String>());
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" font-family="sans-serif" font-size="14">
<rect width="100%" height="100%" fill="white"/>
<text x="{LABELS}" y="24" font-weight="bold">Times faster than {peer}, whole process</text>
{rows}</svg>
"#,
        peer = crate::PEER
    )
}
