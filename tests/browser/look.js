// Opens a report in Chromium, prints it beside itself, and writes what it saw as JSON.
//   node look.js CHROMIUM REPORT.html [--only-print]
const { pathToFileURL } = require("node:url");
const axe = require("axe-core");
const { chromium } = require("playwright-core");

const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
const PHONE = { width: 320, height: 640 };

async function look(browser, file, onlyPrint) {
  const page = await browser.newPage();
  const address = pathToFileURL(file).href;
  const seen = { requests: [], messages: [] };
  page.on("request", (request) => request.url() !== address && seen.requests.push(request.url()));
  // What the page's own policy blocks is never requested, but is logged.
  page.on("console", (message) => seen.messages.push(message.text()));
  await page.route(/^https?:/, (route) => route.abort());
  await page.goto(address);
  for (const format of ["A4", "Letter"]) await page.pdf({ format, path: `${file}.${format}.pdf` });
  if (onlyPrint) return seen;

  await page.setViewportSize(PHONE);
  await page.evaluate(() => document.querySelectorAll("details").forEach((each) => (each.open = true)));
  Object.assign(
    seen,
    await page.evaluate(() => ({
      text: document.body.innerText,
      active: document.querySelectorAll("script, img, iframe, link, object, form").length,
      sideways: document.documentElement.scrollWidth - document.documentElement.clientWidth,
    })),
  );
  await page.evaluate(axe.source);
  seen.violations = await page.evaluate(async () => {
    const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
    return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
  });
  await page.close();
  return seen;
}

async function main(executablePath, file, onlyPrint) {
  const browser = await chromium.launch({ executablePath, args: QUIET });
  try {
    console.log(JSON.stringify(await look(browser, file, onlyPrint)));
  } finally {
    await browser.close();
  }
}

main(...process.argv.slice(2));
