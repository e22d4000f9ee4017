//! A self-contained page and its common parts. It knows nothing of what the page is about.
//!
//! The templates escape whatever is put into them.

use maud::{DOCTYPE, Markup, PreEscaped, Render, html};

/// More series than this share colours.
pub const COLOURS: u32 = 6;
const MAX_LABEL_CHARS: usize = 400;

/// A whole page, with no script and nothing to fetch.
pub fn page(title: &str, body: Markup) -> String {
    document(html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { main { (body) } }
        }
    })
}

/// A picture that stands alone, with the page's styles.
pub fn picture([width, height]: [u32; 2], title: &str, body: Markup) -> String {
    document(html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (width) " " (height) } role="img"
            font-family="system-ui, sans-serif" {
            title { (title) }
            style { (include_str!("page.css")) }
            rect width="100%" height="100%" style="fill: var(--card)" {}
            (body)
        }
    })
}

/// The text of a page or a picture, without the characters that XML forbids even when escaped.
pub fn document(markup: Markup) -> String {
    let is_forbidden =
        |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}');
    markup.into_string().replace(is_forbidden, " ") + "\n"
}

/// A user's text, cut short if it would swamp the page.
pub fn label(text: &str) -> String {
    match text.char_indices().nth(MAX_LABEL_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// One sentence of answer and one of cause. `is_good` colours its edge.
pub fn answer(is_good: Option<bool>, answer: &str, cause: &str) -> Markup {
    html! {
        div.answer.good[is_good == Some(true)].bad[is_good == Some(false)] {
            p { b { (answer) } }
            p { (cause) }
        }
    }
}

/// A part of the page under its heading.
pub fn section(title: &str, body: Markup) -> Markup {
    html! { section { h2 { (title) } (body) } }
}

/// A chart under its name and its meaning. Put several in a `div.charts`.
pub fn figure(name: impl Render, meaning: &str, chart: Markup) -> Markup {
    html! { figure { figcaption { b { (name) } " " (meaning) } (chart) } }
}

/// The CSS class that gives a series its colour.
pub fn colour(index: u32) -> String {
    format!("c{}", index % COLOURS)
}

/// A label behind a swatch of the class's colour.
pub fn key(class: &str, label: impl Render) -> Markup {
    html! { span class=(class) { i.key {} (label) } }
}

/// A row of [`key`]s.
pub fn legend(keys: impl IntoIterator<Item = Markup>) -> Markup {
    html! { p.legend { @for key in keys { (key) } } }
}

/// A list with bullets.
pub fn list(items: impl IntoIterator<Item = impl Render>) -> Markup {
    html! { ul { @for item in items { li { (item) } } } }
}

/// Explains each term.
pub fn terms<'a>(terms: impl IntoIterator<Item = (&'a str, &'a str)>) -> Markup {
    html! { dl { @for (term, meaning) in terms { dt { (term) } dd { (meaning) } } } }
}

/// It scrolls sideways where the screen is too narrow.
pub fn table<'a>(
    header: impl IntoIterator<Item = &'a str>,
    rows: impl IntoIterator<Item = impl IntoIterator<Item = impl Render>>,
) -> Markup {
    html! {
        div.scroll tabindex="0" {
            table {
                tr { @for name in header { th { (name) } } }
                @for row in rows { tr { @for cell in row { td { (cell) } } } }
            }
        }
    }
}
