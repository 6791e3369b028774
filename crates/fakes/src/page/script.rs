//! Runs a page's JavaScript in QuickJS.

use super::bindings;
use super::effect::Outbox;
use crate::dom::Document;
use rquickjs::context::EvalOptions;
use rquickjs::{CatchResultExt, Context, Ctx, Function, Runtime};
use serde_json::Value;
use std::rc::Rc;

pub struct Script(Context);

impl Script {
    pub fn start(document: Rc<Document>, outbox: Rc<Outbox>) -> Result<Self, String> {
        let start = || {
            let context = Context::full(&Runtime::new()?)?;
            let host = move |call: String| bindings::answer(&document, &outbox, &call);
            context.with(|js| js.globals().set("callHost", Function::new(js.clone(), host)?))?;
            rquickjs::Result::Ok(Self(context))
        };
        let script = start().map_err(|error| format!("QuickJS did not start: {error}"))?;
        script.run(include_str!("window.js"))?;
        Ok(script)
    }

    /// Runs a classic script and then the promise callbacks that are due. Gives its value, or what it threw.
    pub fn run(&self, source: &str) -> Result<Value, String> {
        self.0.with(|js| {
            let json = evaluate(&js, source).catch(&js).map_err(|thrown| format!("a script threw {thrown}"))?;
            js.drain_jobs().map_err(|error| format!("a promise's callback failed: {error}"))?;
            json.map_or(Ok(Value::Null), |json| serde_json::from_str(&json).map_err(|error| error.to_string()))
        })
    }
}

fn evaluate(js: &Ctx, source: &str) -> rquickjs::Result<Option<String>> {
    let mut options = EvalOptions::default();
    options.strict = false;
    let value: rquickjs::Value = js.eval_with_options(source, options)?;
    js.json_stringify(value)?.map(|json| json.to_string()).transpose()
}
