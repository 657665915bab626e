use godot::classes::{Control, IControl, InputEvent, InputEventMouse, InputEventMouseButton};
use godot::global::{MouseButton, MouseButtonMask};
use godot::prelude::*;

use super::scaled;

/// Points to plot, in one of the editor's colours.
pub(in crate::editor) struct Series {
    pub points: Vec<Vector2>,
    pub colour: &'static str,
    /// Of a dot on each point; 0 joins them with a line.
    pub radius: f32,
}

/// A graph against time, with a cursor that can be dragged.
#[derive(GodotClass)]
#[class(base = Control, tool, init, internal)]
pub(in crate::editor) struct UnderstudyPlot {
    base: Base<Control>,
    series: Vec<Series>,
    /// Of the values. None draws no scale.
    unit: Option<&'static str>,
    bounds: Rect2,
    cursor: f32,
}

#[godot_api]
impl UnderstudyPlot {
    #[signal]
    fn picked(at: f32);

    pub fn show(&mut self, series: Vec<Series>, unit: Option<&'static str>) {
        let mut points = series.iter().flat_map(|series| &series.points);
        let first = Rect2::new(points.next().copied().unwrap_or_default(), Vector2::ZERO);
        let bounds = points.fold(first, |bounds, &point| bounds.expand(point));
        // A flat line is drawn in the middle, and its rounding errors are not magnified.
        let spare = Vector2::new(1e-3, (2.0 - bounds.size.y).max(0.0) / 2.0);
        (self.bounds, self.series, self.unit) = (bounds.grow_individual(0.0, spare.y, spare.x, spare.y), series, unit);
        self.base_mut().queue_redraw();
    }

    pub fn set_cursor(&mut self, at: f32) {
        if std::mem::replace(&mut self.cursor, at) != at {
            self.base_mut().queue_redraw();
        }
    }

    fn area(&self) -> Rect2 {
        let margin = -scaled(6.0);
        let left = if self.unit.is_some() { -scaled(60.0) } else { margin };
        Rect2::new(Vector2::ZERO, self.base().get_size()).grow_individual(left, margin, margin, margin)
    }

    fn place(&self, point: Vector2) -> Vector2 {
        let (area, across) = (self.area(), (point - self.bounds.position) / self.bounds.size);
        area.position + area.size * Vector2::new(across.x, 1.0 - across.y)
    }
}

#[godot_api]
impl IControl for UnderstudyPlot {
    fn draw(&mut self) {
        let (mut canvas, area) = (self.base().clone(), self.area());
        let colour = |name: &str| self.base().get_theme_color_ex(name).theme_type("Editor").done();
        canvas.draw_rect(Rect2::new(Vector2::ZERO, self.base().get_size()), colour("dark_color_2"));
        if self.series.is_empty() {
            return;
        }
        for Series { points, colour: name, radius } in &self.series {
            let points: Vec<Vector2> = points.iter().map(|&point| self.place(point)).collect();
            if *radius == 0.0 && points.len() > 1 {
                canvas.draw_polyline_ex(&points.into(), colour(name)).width(scaled(1.5)).antialiased(true).done();
            } else {
                points
                    .into_iter()
                    .for_each(|at| canvas.draw_circle_ex(at, scaled(*radius), colour(name)).antialiased(true).done());
            }
        }
        let x = self.place(Vector2::new(self.cursor, 0.0)).x.clamp(area.position.x, area.end().x.max(area.position.x));
        canvas.draw_line(Vector2::new(x, 0.0), Vector2::new(x, self.base().get_size().y), colour("font_color"));
        if let Some((unit, font)) = self.unit.zip(canvas.get_theme_default_font()) {
            let size = canvas.get_theme_default_font_size();
            for (value, y) in
                [(self.bounds.end().y, area.position.y + size as f32 * 0.7), (self.bounds.position.y, area.end().y)]
            {
                let (at, text) = (Vector2::new(scaled(4.0), y), format!("{value:.1}{unit}"));
                canvas.draw_string_ex(&font, at, &text).font_size(size).modulate(colour("font_color")).done();
            }
        }
    }

    fn gui_input(&mut self, event: Gd<InputEvent>) {
        // A tap may be over before its press is handled, and the mask is then empty.
        let click = event.clone().try_cast::<InputEventMouseButton>();
        let is_click = click.is_ok_and(|click| click.get_button_index() == MouseButton::LEFT);
        let mouse = event.try_cast::<InputEventMouse>().ok();
        if let Some(mouse) = mouse.filter(|mouse| is_click || mouse.get_button_mask().is_set(MouseButtonMask::LEFT)) {
            let across = (mouse.get_position().x - self.area().position.x) / self.area().size.x;
            let at = self.bounds.position.x + self.bounds.size.x * across.clamp(0.0, 1.0);
            self.signals().picked().emit(at);
        }
    }
}
