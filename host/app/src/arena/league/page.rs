//! A league's standings as one page, with links to sample replays.

use std::collections::BTreeSet;
use std::path::Path;

use ccl_arena::GameResult;
use ccl_error::Result;
use ccl_game::{Role, Seat};
use ccl_lab::{AgentReport, AgentReports, GameLine, LeagueStanding, Rating, Series};
use html_escape::{encode_double_quoted_attribute, encode_text};
use url::form_urlencoded::byte_serialize;

use crate::arena::agent_table;
use crate::arena::agents::record_one;
use crate::modules::lineup::Lineup;
use crate::replay;
use crate::text::{counted, grouped};
use crate::workspace::{Context, files};

const HEAD: &str = include_str!("page.html");
/// A replay takes a moment to make, and half a megabyte.
const MAX_SAMPLED_ENTRANTS: usize = 20;

/// A replay of one entrant's game.
pub struct Sample {
    entrant: usize,
    has_won: bool,
    /// From the page.
    link: String,
}

/// A game that it won and one that it lost, for each of the leading entrants.
pub fn record_samples(
    context: &Context,
    lineup: &Lineup,
    series: &Series,
    standings: &[LeagueStanding],
    games: &[GameLine],
    page: &Path,
) -> Result<Vec<Sample>> {
    let folder_name = format!("{}-replays", page.file_stem().unwrap_or_default().to_string_lossy());
    let folder_link = String::from_iter(byte_serialize(folder_name.as_bytes())).replace('+', "%20");
    let (mut samples, mut seeds) = (Vec::new(), BTreeSet::new());
    for standing in standings.iter().take(MAX_SAMPLED_ENTRANTS) {
        for has_won in [true, false] {
            let found =
                games.iter().find_map(|game| Some((game.seed, seat_in(game, standing.entrant, has_won)?)));
            let Some((seed, seat)) = found else { continue };
            seeds.insert(seed);
            let link = format!("{folder_link}/seed-{seed}.html#view={seat}");
            samples.push(Sample { entrant: standing.entrant, has_won, link });
        }
    }
    for seed in seeds {
        let recording = page.with_file_name(&folder_name).join(replay::file_name(&format!("seed-{seed}")));
        // The game has just been played, so its replies are kept.
        files::write_shared(
            &recording,
            &record_one(context, lineup, &series.table(seed)?, seed, Some(0))?.1,
        )?;
        replay::write_page(&recording, &recording.with_extension("html"))?;
    }
    Ok(samples)
}

fn seat_in(game: &GameLine, entrant: usize, has_won: bool) -> Option<Seat> {
    let outcome = GameResult { winner: game.winner, reason: game.reason.clone(), tick: game.ticks };
    let mut seats = (1..).zip(game.opponents.iter().zip(&game.roles));
    seats.find(|&(_, (&own, &role))| own == entrant && outcome.is_won_by(role) == has_won).map(|it| it.0)
}

pub fn write(
    path: &Path,
    standings: &[LeagueStanding],
    agents: Option<&AgentReports>,
    games: usize,
    samples: &[Sample],
) -> Result<()> {
    let widest =
        standings.iter().flat_map(|it| it.overall.interval).fold(1.0, |widest, end| end.abs().max(widest));
    let roles = BTreeSet::from_iter(standings.iter().flat_map(|it| it.roles.keys().copied()));
    let headings = String::from_iter(roles.iter().map(|role| format!("<th>{}", role.english_name())));
    let overall =
        String::from_iter((1..).zip(standings).map(|(rank, it)| overall_row(rank, it, widest, samples)));
    let by_role = String::from_iter(standings.iter().map(|standing| roles_row(standing, &roles)));
    let agents =
        String::from_iter(agents.iter().flat_map(|it| &it.0).map(|(name, it)| agent_section(name, it)));
    let page = format!(
        "{HEAD}<p>{}. A rating is the points of win rate above the average of the same roles, with its 95% interval.\n\
         <section><table><tr><th>rank<th class=name>entrant<th>rating<th><th>seats played<th>won<th>replays\n{overall}</table></section>\n\
         <h2>By role</h2>\n<section><table><tr><th class=name>entrant{headings}\n{by_role}</table></section>\n{agents}",
        counted(games, "game"),
    );
    files::write_shared(path, page.as_bytes())
}

fn overall_row(rank: usize, standing: &LeagueStanding, widest: f64, samples: &[Sample]) -> String {
    let Rating { rating, interval, results } = &standing.overall;
    let [middle, low, high] =
        [*rating, interval[0], interval[1]].map(|points| 150.0 + 144.0 * points / widest);
    let links = samples.iter().filter(|sample| sample.entrant == standing.entrant).map(|sample| {
        let words = if sample.has_won { "a win" } else { "a loss" };
        format!("<a href=\"{}\">{words}</a>", encode_double_quoted_attribute(&sample.link))
    });
    format!(
        "<tr><td>{rank}<th scope=row>{}{}<td><svg viewBox=\"0 0 300 18\" aria-hidden=true>\
         <path class=zero d=\"M150 0v18\"/><path class=interval d=\"M{low:.1} 9H{high:.1}\"/>\
         <circle cx=\"{middle:.1}\" cy=\"9\" r=\"5\"/></svg><td>{}<td>{:.1}%<td>{}\n",
        encode_text(&standing.name),
        rating_cell(&standing.overall),
        grouped(results.games),
        100.0 * results.win_rate,
        Vec::from_iter(links).join(" · "),
    )
}

fn roles_row(standing: &LeagueStanding, roles: &BTreeSet<Role>) -> String {
    let cells = roles.iter().map(|role| standing.roles.get(role).map_or("<td>".into(), rating_cell));
    format!("<tr><th scope=row>{}{}\n", encode_text(&standing.name), String::from_iter(cells))
}

fn agent_section(name: &str, report: &AgentReport) -> String {
    let row =
        |[title, figure]: [String; 2]| format!("<tr><th scope=row>{}<td>{figure}\n", encode_text(&title));
    let rows = String::from_iter(agent_table::rows(report).into_iter().map(row));
    format!("<h2>How {} plays</h2>\n<section><table>\n{rows}</table></section>\n", encode_text(name))
}

fn rating_cell(Rating { rating, interval: [low, high], .. }: &Rating) -> String {
    format!("<td>{rating:+.1}<small>{low:+.1} to {high:+.1}</small>")
}
