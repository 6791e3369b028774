//! Random forms, tables and failures. Whatever happens, the results file agrees with what the two sites hold.

use super::*;
use protocol::port::{CardAnswer, PlanRows, PutFile, Reopen};
use protocol::rows::DoubtKind;
use runner::Chat;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tests::scenarios::rows::last_results;
use tests::scenarios::steps::secret_of;

/// SplitMix64, so that a seed gives the same case everywhere.
struct Random(u64);

impl Random {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % count as u64) as usize
    }

    fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.below(all.len())]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    None,
    /// The first site does not know the code.
    NotListed,
    /// A required cell is empty.
    Blank,
    RefusedWithAlert,
    RefusedWithStatus,
    /// The server answers 500, before or after it has stored the row.
    CrashBefore,
    CrashAfter,
    Slow,
    /// The session expires just before the row's first write.
    Expiry,
}

/// How the second site's form sends a row, and shows that it was stored.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Style {
    RedirectInSilence,
    RedirectWithMessage,
    ResultPage,
    Script,
    ScriptInSilence,
}

#[derive(Default)]
struct Database {
    is_signed_in: bool,
    faults: BTreeMap<String, Fault>,
    /// Each stored row's fields.
    rows: Vec<BTreeMap<String, String>>,
}

fn price_of(code: &str) -> String {
    format!("{}.{}5", 100 + code.bytes().map(usize::from).sum::<usize>() * 7 % 800, code.len())
}

fn serve_catalogue(site: &Site, database: Arc<Mutex<Database>>, layout: usize) -> String {
    site.handle("/find", move |request| {
        let code = request.field("q").unwrap_or_default();
        let is_listed = !code.is_empty() && database.lock().unwrap().faults.get(&code) != Some(&Fault::NotListed);
        let (price, other) = (price_of(&code), format!("{code}X"));
        let found = match layout {
            _ if !is_listed => format!("<table><tr><th>Code<th>Price<tr><td>{other}<td>1.00</table>"),
            0 => format!("<table><tr><th>Code<th>Price<tr><td>{other}<td>1.00<tr><td>{code}<td>{price}</table>"),
            1 => format!("<h2>Part {code}</h2><dl><dt>Weight<dd>3 kg<dt>Price<dd>{price}</dl>"),
            _ => format!("<p>{code} costs {price} today</p>"),
        };
        Response::html(format!("<form><label>Search <input name=q></label><button>Go</button></form>{found}"))
    })
}

fn serve_ledger(site: &Site, database: Arc<Mutex<Database>>, style: Style, fields: &[&str]) -> String {
    let input = |name: &&str| format!("<p><label>{name} <input name={name} id={name} required></label>");
    let inputs: String = fields.iter().map(input).collect();
    let body = fields.iter().map(|it| format!("'{it}=' + encodeURIComponent(document.getElementById('{it}').value)"));
    let script = format!(
        "<div id=note></div><script>document.querySelector('form').addEventListener('submit', async event => {{
           event.preventDefault();
           const answer = await fetch('/save', {{ method: 'POST', body: [{}].join('&') }});
           document.getElementById('note').innerHTML = await answer.text();
         }})</script>",
        body.collect::<Vec<_>>().join(", ")
    );
    let is_scripted = matches!(style, Style::Script | Style::ScriptInSilence);
    let form = format!(
        "<h1>Ledger</h1><form method=post action=/save>{inputs}<button>Save</button></form>{}",
        if is_scripted { &script } else { "" }
    );
    site.page("/login", "<form method=post action=/session><label>Password <input type=password name=pw></label><button>Log in</button></form>");
    let [on_sign_in, on_form] = [database.clone(), database.clone()];
    site.handle("/session", move |_| {
        on_sign_in.lock().unwrap().is_signed_in = true;
        Response::redirect("/new")
    });
    let page = form.clone();
    site.handle("/save", move |request| {
        let (mut database, code) = (database.lock().unwrap(), request.field("Code").unwrap_or_default());
        let fault = database.faults.get(&code).copied().unwrap_or(Fault::None);
        if fault == Fault::Expiry {
            database.is_signed_in = false;
            database.faults.remove(&code);
        }
        let refusal = format!("<p role=alert>That code cannot be used</p>{}", if is_scripted { "" } else { &page });
        match fault {
            _ if !database.is_signed_in => {
                return if is_scripted { Response::text("").status(401) } else { Response::redirect("/login") };
            }
            Fault::RefusedWithAlert => return Response::html(refusal),
            Fault::RefusedWithStatus => return Response::html("").status(422),
            Fault::CrashBefore => return Response::html("").status(500),
            _ => database.rows.push(request.form()),
        }
        let answer = match style {
            _ if fault == Fault::CrashAfter => Response::html("").status(500),
            Style::RedirectInSilence => Response::redirect("/new"),
            Style::RedirectWithMessage => Response::redirect(&format!("/new?saved={code}")),
            Style::ResultPage => Response::html(format!("<h1>Entry {} for {code}</h1>", database.rows.len())),
            Style::Script => Response::html(format!("<p role=status>{code} was saved</p>")),
            Style::ScriptInSilence => Response::html(""),
        };
        answer.delay(Duration::from_millis(if fault == Fault::Slow { 15_000 } else { 120 }))
    });
    site.handle("/new", move |request| match on_form.lock().unwrap().is_signed_in {
        true => Response::html(
            request.field("saved").map(|it| format!("<p class=flash>{it} is in the ledger</p>")).unwrap_or_default()
                + form.as_str(),
        ),
        false => Response::redirect("/login"),
    })
}

/// Follows the run, and allows what it asks for. Tells whether it ended within that time.
async fn ends_within(chat: &mut Chat, time: Duration) -> Result<bool> {
    let follow = async {
        loop {
            let event = chat.next_event().await?;
            match event.body {
                // The card may be void by now, and is then shown again.
                Body::Card { .. } => drop(chat.answer(event.seq, CardAnswer::Approval(Decision::Task)).await),
                Body::End { .. } => return Ok(true),
                _ => {}
            }
        }
    };
    tokio::time::timeout(time, follow).await.unwrap_or(Ok(false))
}

async fn start(t: &Test, saved: &SavedWorkflow, csv: &str) -> Result<Chat> {
    let (tab, mut port) = (t.open("about:blank").await?, t.port().await?);
    let mut run = WorkflowRun::once(WorkflowSource::Saved(saved.id.clone()), Default::default());
    run.rows = Some(port.request(PutFile { name: "rows.csv".into(), file: file_contents("", csv), tab: None }).await?);
    // A first row of words above numbers could be one of units.
    for doubt in port.request(PlanRows { tab: tab.id, run: run.clone() }).await?.doubts {
        run.choices.include.extend(if let DoubtKind::Row(number) = doubt.about { Some(number) } else { None });
    }
    run.choices.repeat = Some(false);
    club::start_run(t, &tab, run, None).await
}

/// Interrupts the run in one of four ways, and has it go on.
async fn interrupt(t: &Test, mut chat: Chat, way: usize, saved: &SavedWorkflow, csv: &str) -> Result<Chat> {
    let conversation = chat.conversation()?;
    match way {
        0 => t.kill_worker().await?,
        1 => {
            chat.stop().await?;
            ends_within(&mut chat, Duration::from_secs(60)).await?;
            chat.resume().await?;
        }
        _ => {
            t.session.extension.crash();
            if way == 2 {
                return start(t, saved, csv).await;
            }
            let tab = t.open("about:blank").await?;
            t.port().await?.request(Reopen { tab: tab.id, conversation }).await?;
            chat = t.chat(&tab).await?;
            chat.skip_to_latest();
            chat.resume().await?;
        }
    }
    Ok(chat)
}

/// Gives how many rows were done, and how many are unknown.
async fn simulate(t: &Test, seed: u64) -> Result<(usize, usize)> {
    use {Fault::*, Style::*};
    let (mut random, ledger, database) = (Random(seed), Site::start()?, Arc::<Mutex<Database>>::default());
    let style = random.pick(&[RedirectInSilence, RedirectWithMessage, ResultPage, Script, ScriptInSilence]);
    let mut fields = vec!["Code", "Price", "Owner"];
    fields.extend(["Shelf", "Remark"].into_iter().take(random.below(3)));
    (0..fields.len()).for_each(|at| fields.swap(at, random.below(at + 1)));
    let (catalogue, form) = (
        serve_catalogue(&t.site, database.clone(), random.below(3)),
        serve_ledger(&ledger, database.clone(), style, &fields),
    );
    t.configure(|settings| settings.secrets = vec![secret_of(&ledger)]).await?;

    let recorded = |field: &str| match field {
        "Code" => "K-first".to_owned(),
        "Price" => price_of("K-first"),
        other => format!("my{other}"),
    };
    let open = [
        set("Search", "K-first"),
        click("Go"),
        call("navigate", json!({ "url": form })),
        set("Password", "{{secret:password}}"),
        click("Log in"),
    ];
    let script =
        open.into_iter().chain(fields.iter().map(|it| set(it, &recorded(it)))).chain([click("Save"), done("Entered.")]);
    let saved = record_task(t, &catalogue, "Enter K-first with myOwner, myShelf and myRemark", script).await?;
    t.configure(|settings| (settings.secrets, settings.models) = (vec![secret_of(&ledger)], Vec::new())).await?;
    database.lock().unwrap().rows.clear();

    let faults = [NotListed, Blank, RefusedWithAlert, RefusedWithStatus, CrashBefore, CrashAfter, Slow, Expiry];
    let texts = ["Zoë", "12,50", "007", "{{Code}}", "{{secret:password}}", "a \"b\"", "error", "<b>"];
    let columns: Vec<_> = fields.iter().copied().filter(|field| *field != "Price").collect();
    let mut rows = Vec::new();
    for number in 0..4 + random.below(5) {
        // Every third row is sound, so that no five fail in a row.
        let (code, fault) = (
            format!("K{number}-{}", random.below(1000)),
            if number % 3 == 0 || random.below(3) == 0 { None } else { random.pick(&faults) },
        );
        let cell = |column: &&str| match *column {
            "Code" => code.clone(),
            "Owner" if fault == Blank => String::new(),
            _ => random.pick(&texts).to_owned(),
        };
        rows.push((code.clone(), fault, columns.iter().map(cell).collect::<Vec<_>>()));
        database.lock().unwrap().faults.insert(code, fault);
    }
    let separator = random.pick(&[",", ";", "\t"]);
    let quoted = |cells: &[String]| {
        cells.iter().map(|it| format!("\"{}\"", it.replace('"', "\"\""))).collect::<Vec<_>>().join(separator)
    };
    let csv = [columns.join(separator).to_uppercase()]
        .into_iter()
        .chain(rows.iter().map(|(.., cells)| quoted(cells)))
        .collect::<Vec<_>>()
        .join("\r\n");

    let (mut chat, mut interruptions) = (start(t, &saved, &csv).await?, 0);
    while !ends_within(
        &mut chat,
        Duration::from_millis(if interruptions < 6 { 50 + random.below(2_500) as u64 } else { 600_000 }),
    )
    .await?
    {
        let crash_signs_out = random.below(4) == 0;
        let way = random.below(4);
        database.lock().unwrap().is_signed_in &= !(way > 1 && crash_signs_out);
        (chat, interruptions) = (interrupt(t, chat, way, &saved, &csv).await?, interruptions + 1);
    }
    let results = last_results(&mut chat).await?;
    let (lines, database) = (results.lines().skip(1).collect::<Vec<_>>(), database.lock().unwrap());
    anyhow::ensure!(lines.len() == rows.len(), "{results}");
    let (mut done, mut unknown, mut excused) = (0, 0, interruptions);
    for (line, (code, fault, cells)) in lines.iter().zip(&rows) {
        let stored: Vec<_> = database.rows.iter().filter(|row| row["Code"] == *code).collect();
        let mut expected: BTreeMap<_, _> = columns.iter().map(|it| it.to_string()).zip(cells.iter().cloned()).collect();
        expected.insert("Price".into(), price_of(code));
        let is_sound = matches!(fault, None | Slow | Expiry);
        let agrees = match () {
            () if line.contains(",Done,") => (done += 1, stored == [&expected] && *fault != CrashAfter).1,
            () if line.contains(",Failed,") => stored.is_empty() && !is_sound,
            () if line.contains(",Unknown,") => {
                unknown += 1;
                let has_cause = matches!(fault, CrashBefore | CrashAfter) || excused > 0;
                excused -= usize::from(has_cause && !matches!(fault, CrashBefore | CrashAfter));
                has_cause && (stored.is_empty() || stored == [&expected])
            }
            () => false,
        };
        anyhow::ensure!(
            agrees,
            "{style:?}, {fault:?}: {line}\nstored: {stored:?}\n{results}\n{}",
            saved.workflow.to_json()
        );
    }
    Ok((done, unknown))
}

#[test]
fn the_results_agree_with_the_sites_whatever_fails() -> Result<()> {
    let (mut done, mut unknown) = (0, 0);
    for seed in 0..if tests::slow() { 500 } else { 20 } {
        let case = async |t: &mut Test| {
            let counts = simulate(t, seed).await?;
            (done, unknown) = (done + counts.0, unknown + counts.1);
            Ok(())
        };
        crate::harness::run_case(case).with_context(|| format!("with the seed {seed}"))?;
    }
    // Calling every row unknown would agree with the sites too.
    assert!(done > 2 * unknown && unknown > 0, "{done} done, {unknown} unknown");
    Ok(())
}
