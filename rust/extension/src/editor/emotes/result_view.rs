//! The Emotes dock's views of a result: the figure, the frames, the plots and the lopsided channels.

use godot::classes::texture_rect::{ExpandMode, StretchMode};
use godot::classes::{Button, HSplitContainer, ItemList, OptionButton, TabContainer, TextureRect};
use godot::global::HorizontalAlignment;
use godot::prelude::*;
use understudy_emote::{Finished, Fit, Measurement};
use understudy_figure::{Channel, Emote, Part, Pose, Skin, TICK};

use crate::block_figure::BlockFigure;
use crate::editor::ui::{
    self, Series, Transport, UnderstudyPlot, UnderstudyStage, column, label, large, named, nodes, row,
};
use crate::engine::pictures;

pub(super) struct ResultView {
    pub root: Gd<HSplitContainer>,
    figure: Gd<BlockFigure>,
    pub transport: Transport,
    tabs: Gd<TabContainer>,
    view: Gd<OptionButton>,
    pub refit: Gd<Button>,
    /// Captured, fitted, and their outlines.
    pictures: [Gd<TextureRect>; 3],
    /// Of the residual, and of a channel.
    pub plots: [Gd<UnderstudyPlot>; 2],
    pub channel: Gd<OptionButton>,
    pub lopsided: Gd<ItemList>,
    /// The emote's tick at the scrubber's start, and how many follow.
    ticks: std::ops::Range<usize>,
    /// The view and the capture's tick that the pictures show.
    pictured: Option<(usize, usize)>,
}

impl ResultView {
    pub(super) fn new() -> Self {
        let (mut stage, figure, transport) =
            (large(UnderstudyStage::new_alloc()), BlockFigure::new_alloc(), Transport::new());
        stage.bind_mut().world.add_child(&figure);
        let pictures = [(); 3].map(|()| {
            let mut picture = large(TextureRect::new_alloc());
            picture.set_expand_mode(ExpandMode::IGNORE_SIZE);
            picture.set_stretch_mode(StretchMode::KEEP_ASPECT_CENTERED);
            picture
        });
        let captioned = |at: usize, name, help| {
            let mut caption = label(name);
            caption.set_horizontal_alignment(HorizontalAlignment::CENTER);
            large(column(nodes![named(name, help, pictures[at].clone()), caption]))
        };
        let frames = large(row(nodes![
            captioned(0, "Captured", "The frame"),
            captioned(1, "Fitted", "Our figure, as measured"),
            captioned(2, "Outlines", "The frame's in pink, ours in blue, and white where they agree"),
        ]));
        let view = ui::choice("View", "The camera", [""; 0]);
        let refit = ui::button("Refit Tick", "Searches for this tick's pose afresh, and keeps the better one");
        let plots = ["Residual", "Curve"].map(|name| large(named(name, "", UnderstudyPlot::new_alloc())));
        let names = Pose::portable_channels().map(|(part, channel)| format!("{} {}", part.name(), channel.name()));
        let channel = ui::choice("Channel", "Grey dots are measured, and large ones are keys", names);
        let lopsided = named(
            "Lopsided",
            "Channels that differ from their mirror image. Click one to plot it",
            ItemList::new_alloc(),
        );
        let tabs: Gd<TabContainer> = large(ui::filled(nodes![
            named("Frames", "", column(nodes![row(nodes![view, refit]), frames])),
            named("Plots", "", column(nodes![label("Pixels left unexplained"), plots[0], channel, plots[1]])),
            lopsided,
        ]));
        let mut preview = large(column(nodes![stage, transport.root]));
        preview.set_stretch_ratio(0.4);
        let root = large(ui::filled(nodes![preview, tabs]));
        Self {
            root,
            figure,
            transport,
            tabs,
            view,
            refit,
            pictures,
            plots,
            channel,
            lopsided,
            ticks: 0..1,
            pictured: None,
        }
    }

    /// Without a `fit`, there are no frames to compare with.
    pub(super) fn show(&mut self, emote: &Emote, skin: &Skin, fit: Option<&Fit>) {
        self.figure.bind_mut().show_skin(skin.clone());
        self.figure.bind_mut().show_emote(Some(emote.clone()));
        let main = emote.main_ticks();
        (self.ticks, self.pictured) =
            (if fit.is_some() { 1 } else { emote.lead_in().map_or(main.start, |it| it.start) }..main.end, None);
        self.transport.set_length(f64::from(TICK) * (self.ticks.len() - usize::from(emote.period().is_none())) as f64);

        let (views, chosen) = (fit.map_or(&[][..], |it| it.capture.views()), self.view.get_selected());
        self.view.clear();
        views.iter().for_each(|view| self.view.add_item(&format!("View {}", view.name)));
        self.view.select(chosen.max(0).min(views.len() as i32 - 1));
        self.pictures.iter_mut().for_each(|picture| picture.set_texture(Gd::null_arg()));
        self.plots[0].bind_mut().show(fit.map_or_else(Vec::new, |it| residuals(&it.measurement)), Some("%"));

        self.lopsided.clear();
        let lopsided = fit.map(|it| it.finished.lopsided());
        lopsided.into_iter().flatten().for_each(|channel| _ = self.lopsided.add_item(&channel.to_string()));
        if lopsided.is_some_and(<[_]>::is_empty) {
            self.lopsided.add_item_ex("No channel differs from its mirror image").selectable(false).done();
        }
        self.plot_channel(fit.map(|it| &it.finished));
    }

    pub(super) fn plot_channel(&mut self, finished: Option<&Finished>) {
        let figure = self.figure.bind();
        let chosen = Pose::portable_channels().nth(self.channel.get_selected().max(0) as usize);
        let Some((emote, (part, channel))) = figure.shown_emote().zip(chosen) else { return };
        let (unit, factor) = match part {
            _ if channel.is_angle() => ("°", 1f32.to_degrees()),
            Part::Body => (" px", Pose::BLOCK),
            _ => (" px", 1.0),
        };
        let point = |(index, value): (usize, f32)| Vector2::new(index as f32, value * factor);
        let curve = self.ticks.clone().map(|tick| emote.sample(tick as f64)[(part, channel)]).enumerate();
        let measured =
            finished.map_or(&[][..], |finished| finished.measured(part, channel)).iter().copied().enumerate();
        let keys = emote.keys(part, channel).filter(|key| self.ticks.contains(&key.0));
        let series = vec![
            Series { points: curve.map(point).collect(), colour: "accent_color", radius: 0.0 },
            Series {
                points: keys.map(|key| point((key.0 - self.ticks.start, key.1))).collect(),
                colour: "accent_color",
                radius: 4.0,
            },
            Series { points: measured.map(point).collect(), colour: "font_color", radius: 1.5 },
        ];
        self.plots[1].bind_mut().show(series, Some(unit));
    }

    pub(super) fn go_to_channel(&mut self, wanted: (Part, Channel), finished: &Finished) {
        self.channel.select(Pose::portable_channels().position(|channel| channel == wanted).unwrap_or(0) as i32);
        self.plot_channel(Some(finished));
        self.tabs.set_current_tab(1);
    }

    /// The capture's tick that is on show.
    pub(super) fn tick(&mut self, measurement: &Measurement) -> usize {
        let index = (self.transport.advance(0.0) / f64::from(TICK)).round() as usize;
        measurement.ticks[index % measurement.ticks.len()].tick
    }

    pub(super) fn advance(&mut self, delta: f64, fit: Option<&Fit>) -> Result<(), understudy_emote::Error> {
        let seconds = self.transport.advance(delta);
        let (time, index) = (seconds + self.ticks.start as f64 * f64::from(TICK), seconds as f32 / TICK);
        if self.figure.bind().time != time {
            self.figure.bind_mut().set_time(time);
        }
        self.plots.iter_mut().for_each(|plot| plot.bind_mut().set_cursor(index));
        let tick = fit.map_or(self.ticks.start + index.round() as usize, |it| self.tick(&it.measurement));
        self.transport.caption.set_text(&format!("Tick {tick:\u{2007}>3}"));

        let wanted = (self.view.get_selected().max(0) as usize, tick);
        let Some(fit) = fit.filter(|_| self.pictures[0].is_visible_in_tree()) else { return Ok(()) };
        if self.pictured.replace(wanted) != Some(wanted) {
            let drawn = fit.review().close_ups(wanted.0, wanted.1)?;
            self.pictures
                .iter_mut()
                .zip(drawn)
                .for_each(|(shown, drawn)| shown.set_texture(pictures::texture(&drawn).as_ref()));
        }
        Ok(())
    }
}

fn residuals(measurement: &Measurement) -> Vec<Series> {
    let point = |index: usize, share: f32| Vector2::new(index as f32, 100.0 * share);
    let points: Vec<Vector2> =
        measurement.ticks.iter().enumerate().map(|(index, tick)| point(index, tick.residual)).collect();
    let line_at = |share| [0, points.len() - 1].map(|index| point(index, share)).to_vec();
    let poor =
        points.iter().zip(&measurement.ticks).filter(|(_, tick)| tick.is_poor()).map(|(point, _)| *point).collect();
    vec![
        Series { points: line_at(0.0), colour: "disabled_font_color", radius: 0.0 },
        Series { points: line_at(Measurement::POOR), colour: "warning_color", radius: 0.0 },
        Series { points, colour: "accent_color", radius: 0.0 },
        Series { points: poor, colour: "error_color", radius: 4.0 },
    ]
}
