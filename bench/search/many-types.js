// Output types and documents for a store that has grown large, model-written.

const type = (name, description, fields) => ({
  name,
  jsonSchema: {
    type: "object",
    description,
    properties: Object.fromEntries(fields.split(" ").map((field) => [field, { type: "string" }])),
  },
});

const EVERYDAY = [
  type("invoice", "A bill from a seller.", "invoice_number seller buyer due_date subtotal vat total"),
  type("incident_report", "An outage of a service.", "service severity started_at root_cause mitigation"),
  type("recipe", "How to cook a dish.", "title servings ingredients steps oven_temperature"),
  type(
    "job_application",
    "A candidate applies for a position.",
    "applicant position experience skills notice_period",
  ),
  type("boarding_pass", "A passenger's place on a flight.", "passenger flight seat gate departure"),
  type("lab_result", "The values that a blood test measured.", "patient sample analyte reference_range"),
  type("meeting_minutes", "What a meeting decided.", "attendees agenda decisions action_items"),
  type("lease", "An agreement to rent a home.", "landlord tenant monthly_rent deposit term"),
  type("weather_reading", "One observation by a station.", "station temperature humidity wind_speed"),
  type("book_review", "A reader's opinion of a book.", "book author rating verdict"),
];

export const DOCUMENTS = [
  {
    type: "invoice",
    source: "scan-0041.txt",
    format: "text",
    text: "Northwind Timber Ltd\nInvoice no. 2291, payment due 30 March.\n40 oak boards: 1,200.00\nVAT 240.00\nTotal 1,440.00",
  },
  {
    type: "incident_report",
    source: "mail-7.md",
    format: "markdown",
    text: "# Checkout was down for 40 minutes\nThe outage began at 02:10. The root cause was an expired certificate; we mitigated it by a rollback.",
  },
  {
    type: "weather_reading",
    source: "export.csv#3",
    format: "csv",
    text: '{"Station":"Tromsø","Temperature":"-4","Humidity":"81","WindSpeed":"12"}',
  },
  {
    type: "lease",
    source: "signed.pdf",
    format: "pdf",
    text: "The Landlord lets the flat to the Tenant for twelve months. The rent is 900 a month, and a deposit of 1,800 is held.",
  },
];

const TRADES =
  `apiary bakery brewery cinema clinic dairy dockyard foundry gallery garage greenhouse harbour hostel kennel
  laundry library marina mill museum nursery observatory orchard pharmacy quarry railway refinery sawmill school
  stable studio tannery theatre vineyard`.split(/\s+/);

const PAPERS = [
  ["audit", "auditor findings scope"],
  ["booking", "guest arrival nights"],
  ["budget", "year planned spent"],
  ["certificate", "holder issuer expires"],
  ["checklist", "task done checker"],
  ["claim", "claimant damage amount"],
  ["complaint", "customer grievance remedy"],
  ["contract", "parties term signed"],
  ["delivery", "carrier parcels received"],
  ["donation", "donor gift pledge"],
  ["estimate", "work hours total"],
  ["forecast", "period demand confidence"],
  ["inspection", "inspector defects passed"],
  ["inventory", "article quantity shelf"],
  ["licence", "licensee authority conditions"],
  ["membership", "member tier renewal"],
  ["newsletter", "headline edition articles"],
  ["order", "buyer articles due_date"],
  ["payslip", "employee gross deductions"],
  ["permit", "applicant activity granted"],
  ["price_list", "article price currency"],
  ["receipt", "seller paid total"],
  ["repair", "machine fault parts"],
  ["risk_assessment", "hazard severity controls"],
  ["roster", "shift staff week"],
  ["survey", "respondent question answer"],
  ["tender", "bidder bid deadline"],
  ["timesheet", "worker day hours"],
  ["training", "course trainee grade"],
  ["warranty", "product coverage months"],
];

/** Ten everyday types, padded with up to 990 that are much like each other and share some of their fields. */
export function manyTypes(count) {
  const padding = TRADES.flatMap((trade) =>
    PAPERS.map(([paper, fields]) =>
      type(
        `${trade}_${paper}`,
        `The ${paper.replace("_", " ")} of a ${trade}.`,
        `${trade}_name date ${fields}`,
      ),
    ),
  );
  return [...EVERYDAY, ...padding].slice(0, count);
}
