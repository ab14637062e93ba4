//! The player's tasks. One who has none draws as many sites as a lobster has, and chooses among them
//! in the same way, so that neither its path nor its timing gives it away.

use ccl_sdk::steps::{Step, do_task, patrol, pretend_at, sequence, wait, walk_to};
use ccl_sdk::{Decision, Faction, Frame, Point, TaskKind, read};

use super::continued;
use crate::inputs::{Level, Style};
use crate::memory::secs_of;
use crate::mind::Mind;

/// As many as the default rules deal.
const PRETENDED_TASKS: usize = 3;
/// A bot walks this many vision radii further for a task that suits its style. More would cost it tasks.
const DETOUR_RADII: f64 = 0.7;
/// Who is within this many vision radii of a site is company there.
const COMPANY_RADII: f64 = 1.5;
/// A sighting this old no longer tells where someone is working.
const COMPANY_SECS: f64 = 4.0;
/// How long an easy bot stands about before each task.
const DAWDLE_SECS: f64 = 2.0;

#[derive(Default)]
pub struct Errands {
    current: Option<Box<dyn Step>>,
    pretended: Vec<Point>,
}

impl Errands {
    pub fn act(&mut self, frame: &Frame, mind: &Mind) -> Option<Decision> {
        continued(&mut self.current, frame).or_else(|| {
            self.current = Some(self.next(frame, mind));
            continued(&mut self.current, frame)
        })
    }

    /// The player has other business, after which another task may be nearer.
    pub fn interrupt(&mut self) {
        self.current = None;
    }

    /// Makes this site the next that the player pretends at.
    pub fn send_to(&mut self, site: Point) {
        self.current = Some(pretend_at(site).boxed());
    }

    fn next(&mut self, frame: &Frame, mind: &Mind) -> Box<dyn Step> {
        let cost = |site: Point| (cost(site, frame, mind) * 10.0) as i64;
        let errand = if frame.faction() == Faction::Lobster {
            let nearest = frame.tasks().filter(|task| !task.completed).min_by_key(|task| cost(task.at));
            nearest.map(|task| (task.at, do_task(task.name).boxed()))
        } else {
            self.draw_sites(frame.at());
            let nearest = (0..self.pretended.len()).min_by_key(|&index| cost(self.pretended[index]));
            nearest
                .map(|index| self.pretended.swap_remove(index))
                .map(|site| (site, pretend_at(site).boxed()))
        };
        match errand {
            Some((site, step)) if mind.level == Level::Easy => {
                sequence((walk_to(site), wait(DAWDLE_SECS), step)).boxed()
            }
            Some((_, step)) => step,
            None => patrol(&[]).boxed(),
        }
    }

    fn draw_sites(&mut self, here: Point) {
        let is_new =
            |site: &Point| !self.pretended.contains(site) && !site.is_within(read::ranges().task_range, here);
        let mut sites: Vec<_> = lobster_sites().filter(is_new).collect();
        while self.pretended.len() < PRETENDED_TASKS && !sites.is_empty() {
            self.pretended.push(sites.swap_remove((read::random() * sites.len() as f64) as usize));
        }
    }
}

pub fn lobster_sites() -> impl Iterator<Item = Point> {
    read::task_sites().iter().filter(|site| site.kind == TaskKind::Task).map(|site| site.at)
}

/// The walk to a site, as the player's style sees it.
fn cost(site: Point, frame: &Frame, mind: &Mind) -> f64 {
    let ranges = read::ranges();
    if frame.at().is_within(ranges.task_range, site) {
        return 0.0;
    }
    let walk = read::walking_distance(frame.at(), site).unwrap_or(f64::from(u32::MAX));
    let liking = match mind.style {
        Style::Social => f64::from(has_company(site, frame, mind)),
        Style::Bold => -f64::from(has_company(site, frame, mind)),
        Style::Curious => f64::from(is_unvisited(site, mind)),
        _ => 0.0,
    };
    walk - liking * DETOUR_RADII * ranges.vision_radius
}

fn has_company(site: Point, frame: &Frame, mind: &Mind) -> bool {
    let since_secs = secs_of(frame.now_ms()) - COMPANY_SECS;
    let radius = read::ranges().vision_radius * COMPANY_RADII;
    let mut others = mind.living.iter().filter_map(|seat| mind.memory.others[seat].last());
    others.any(|last| last.secs >= since_secs && last.at.is_within(radius, site))
}

fn is_unvisited(site: Point, mind: &Mind) -> bool {
    read::room_at(site).is_some_and(|id| mind.memory.rooms.iter().all(|&(visited, _)| visited != id))
}
