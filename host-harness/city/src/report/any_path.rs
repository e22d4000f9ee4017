//! The page's part on any path: the four figures, and where the worst view lies.

use cellcity_core::{ANALYTIC_FROM_M, Chunk, NO_UPDATE_FROM_M};
use maud::{Markup, html};

use super::map::{Map, Square};
use super::shell::{figure, key, legend};
use super::workers::workers_table;
use crate::city::City;
use crate::input::words::count;
use crate::invoice::ChunkInvoice;
use crate::plan::{AnyPathPlan, Guarantee, distance_m};

pub fn figures(city: &City, plan: &AnyPathPlan) -> Markup {
    let ids = plan.listed_workers().into_iter().map(|worker| (worker.id, None));
    html! {
        div.beside {
            div { (workers_table(&plan.table(), ids)) }
            @if let Some(map) = worst_view(city, plan) { (map) }
        }
    }
}

fn worst_view(city: &City, plan: &AnyPathPlan) -> Option<Markup> {
    let worker = plan.neediest(Guarantee::AnyView)?;
    let witness = worker.any_path.any_view_witness?;
    let position @ [x, y, z] = witness.pose.position;
    let square = |(chunk, id): (&Chunk, u32)| {
        let (owner, invoice) = (id % plan.worker_count, ChunkInvoice::of(city, id));
        let (table, detail) = (count(invoice.table_bytes), count(invoice.detail_bytes()));
        let (class, remark) =
            match distance_m([chunk.centre_x, chunk.centre_z].map(f64::from), [x, z]) {
                _ if owner != worker.id => (0, format!("worker {owner}")),
                ..ANALYTIC_FROM_M => (2, format!("{table} bytes of table, {detail} of detail")),
                ..NO_UPDATE_FROM_M => (1, format!("{table} bytes of table")),
                _ => (0, "out of range".into()),
            };
        Square { class, remark, ..Square::default() }
    };
    let squares: Vec<Square> = city.chunks().iter().zip(0..).map(square).collect();

    let corners = [-NO_UPDATE_FROM_M, NO_UPDATE_FROM_M].map(|m| [x + m, y, z + m]);
    let map = Map::new(city, corners.into_iter());
    let draw = |map: &Map<'_>| {
        let others = plan.listed_workers().into_iter().filter(|other| other.id != worker.id);
        let marks = html! {
            @for other in others {
                @if let Some(view) = other.any_path.any_view_witness {
                    (map.dot("start", view.pose.position, 2.5, &format!("worst view of worker {}", other.id)))
                }
            }
            (map.range(position, ANALYTIC_FROM_M))
            (map.range(position, NO_UPDATE_FROM_M))
            (map.dot("eye", position, 5.5, "the worst view"))
        };
        map.draw("Map of the worst view", &["calm", "far", "near"], &squares, marks)
    };
    let chart = html! {
        (draw(&map))
        @if map.dwarfs(NO_UPDATE_FROM_M) { (draw(&Map::around(city, [x, z], NO_UPDATE_FROM_M))) }
        (legend([
            key("near", "needs table and detail, within 560 m"),
            key("far", "needs its table, within 1,050 m"),
            key("eye", "the camera; small rings are other workers' worst views"),
        ]))
    };
    let bytes = count(worker.any_path.any_view_bytes);
    let meaning =
        format!("worker {} needs {bytes} bytes for the view from {}", worker.id, witness.place());
    Some(figure("The worst view", &meaning, chart))
}
