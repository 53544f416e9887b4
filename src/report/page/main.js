// Draws the page that suits the run. The build puts this file after all the others.

const PAGES = {
  "mech discover": mechanicsPage,
  "ep simulate": simulationPage,
  "ep fit": fitPage,
  "ep calibrate": calibrationPage,
};

const report = JSON.parse(document.getElementById("data").textContent);
const main = d3.select("main");
PAGES[report.result.command](main, report);
addRunDetails(main, report.result);
