// A small catalog and its cases, model-written and model-labelled. They were committed before the index was tuned
// and take no part in tuning, so do not edit them to suit a result.

const text = (description) => ({ type: "string", description });
const number = (description) => ({ type: "number", description });
const object = (properties) => ({
  type: "object",
  properties,
  required: Object.keys(properties).slice(0, 1),
  additionalProperties: false,
});

const TOOLS = [
  {
    name: "get_weather_forecast",
    description: "Get the weather forecast for a city, day by day.",
    inputSchema: object({
      city: text("Name of the city."),
      days: { type: "integer", minimum: 1, maximum: 14 },
    }),
    outputSchema: object({
      temperature: number("Degrees Celsius."),
      rain_probability: number("From 0 to 1."),
    }),
  },
  {
    name: "convertCurrency",
    description: "Convert an amount of money from one currency to another at today's exchange rate.",
    inputSchema: object({
      amount: { type: "number", exclusiveMinimum: 0 },
      from: { type: "string", pattern: "^[A-Z]{3}$" },
      to: { type: "string", pattern: "^[A-Z]{3}$" },
    }),
  },
  {
    name: "calendar.create_event",
    description: "Schedule a meeting or an appointment in the calendar, and invite its attendees.",
    inputSchema: object({
      title: text("What the meeting is about."),
      start: { type: "string", format: "date-time" },
      attendees: { type: "array", items: { type: "string", format: "email" } },
    }),
  },
  {
    name: "send_email",
    description: "Send an email message to one or more recipients.",
    inputSchema: object({
      to: { type: "array", items: { type: "string", format: "email" }, minItems: 1 },
      subject: text("The subject line."),
      body: text("The text of the message."),
    }),
  },
  {
    name: "github/open-pull-request",
    description: "Open a pull request that merges a branch into a repository's default branch.",
    inputSchema: object({
      repository: text("As owner/name."),
      branch: text("The branch with the changes."),
      draft: { type: "boolean", default: false },
    }),
  },
  {
    name: "run_sql_query",
    description: "Run a read-only SQL query against the analytics database and return its rows.",
    inputSchema: object({ sql: text("A SELECT statement."), max_rows: { type: ["integer", "null"] } }),
  },
  {
    name: "credit_note",
    description: "Issue a credit note that refunds all or part of an invoice.",
    inputSchema: {
      ...object({ invoice_id: text("The invoice to correct."), refund: { $ref: "#/$defs/money" } }),
      $defs: { money: object({ cents: { type: "integer" }, currency: { enum: ["EUR", "USD"] } }) },
    },
  },
  {
    name: "incident_report",
    description: "File a report of a production outage, with its severity and root cause.",
    inputSchema: object({
      service: text("The service that failed."),
      severity: { enum: ["minor", "major", "critical"] },
      root_cause: text("Why it failed."),
    }),
  },
  {
    name: "materials_lookup",
    description: "Look up a compound by its chemical formula.",
    inputSchema: object({ formula: text("Such as GaAs.") }),
    outputSchema: object({ band_gap: { type: "number" }, density: { type: "number" } }),
  },
  {
    name: "track_parcel",
    description: "Find where a parcel is, and when the carrier expects to deliver it.",
    inputSchema: object({ tracking_number: text("From the shipping label.") }),
    outputSchema: object({
      location: { type: "string" },
      estimated_delivery: { type: "string", format: "date" },
    }),
  },
  {
    name: "translate_text",
    description: "Translate text into another language.",
    inputSchema: object({
      text: text("What to translate."),
      language: { oneOf: [{ const: "French" }, { const: "German" }, { const: "Japanese" }] },
    }),
  },
  {
    name: "cn_train_tickets",
    description: "查询两个城市之间的火车票余票和票价。",
    inputSchema: object({ from: text("出发城市"), to: text("到达城市") }),
  },
];

/** `tool` is the one right answer; a case without one must get no route. */
export const CASES = [
  { query: "What is the weather forecast for Lisbon this weekend?", tool: "get_weather_forecast" },
  { query: "rain probability in Oslo tomorrow", tool: "get_weather_forecast" },
  { query: "convert 250 dollars to euros at the current exchange rate", tool: "convertCurrency" },
  { query: "schedule a meeting with the design team on Friday", tool: "calendar.create_event" },
  { query: "send an email to the landlord about the heating", tool: "send_email" },
  { query: "open a pull request for my branch", tool: "github/open-pull-request" },
  { query: "run a SQL query that counts last month's signups", tool: "run_sql_query" },
  { query: "creditNote", tool: "credit_note" },
  { query: "refund part of invoice 4471", tool: "credit_note" },
  { query: "report last night's production outage", tool: "incident_report" },
  { query: "band gap of silicon", tool: "materials_lookup" },
  { query: "where is my parcel? The tracking number is 00340434", tool: "track_parcel" },
  { query: "translate this paragraph into German", tool: "translate_text" },
  { query: "北京到上海的火车票", tool: "cn_train_tickets" },
  { query: "Veterinary visit report" },
  { query: "compose a sonnet about autumn" },
  { query: "what is the offside rule in football?" },
  { query: "find a recipe for mushroom risotto" },
  { query: "get my horoscope for today" },
  { query: "tune a guitar by ear" },
  { query: "dim the lights in the living room" },
  { query: "create a workout plan for a marathon" },
  { query: "return something" },
  { query: "推荐一部科幻电影" },
];

const SUBJECTS = [
  ["crm", "contact", "a person at a customer, with their email address and phone number"],
  ["crm", "deal", "a sales opportunity, with its amount and stage"],
  ["crm", "campaign", "a marketing campaign and its budget"],
  ["billing", "subscription", "a recurring charge on a customer's account"],
  ["billing", "coupon", "a discount code for an invoice"],
  ["billing", "tax_rate", "the rate of sales tax in a region"],
  ["hr", "employee", "a member of staff, with their team and manager"],
  ["hr", "leave_request", "a request for days off"],
  ["hr", "expense_claim", "money that an employee wants back"],
  ["hr", "job_posting", "an open position on the careers page"],
  ["cloud", "bucket", "a container for stored files"],
  ["cloud", "virtual_machine", "a server, with its size and region"],
  ["cloud", "dns_record", "an entry in a domain's zone"],
  ["cloud", "firewall_policy", "the network traffic that may reach a service"],
  ["cloud", "certificate", "a TLS certificate and its expiry date"],
  ["cloud", "backup", "a snapshot of a database"],
  ["support", "ticket", "a customer's question or complaint"],
  ["support", "macro", "a saved reply message"],
  ["support", "survey", "a satisfaction questionnaire"],
  ["shop", "product", "an item for sale, with its price"],
  ["shop", "cart", "the items that a shopper has chosen"],
  ["shop", "review", "a shopper's rating and text"],
  ["shop", "gift_card", "a prepaid balance of store credit"],
  ["warehouse", "shelf", "a storage location in an aisle"],
  ["warehouse", "supplier", "a company that delivers stock"],
  ["warehouse", "purchase_order", "an order placed with a supplier"],
  ["wiki", "page", "a document in the knowledge base"],
  ["wiki", "comment", "a note left on a page"],
  ["chat", "channel", "a conversation that a team shares"],
  ["chat", "reminder", "a message sent at a later time"],
  ["ci", "pipeline", "the jobs that run for each branch"],
  ["ci", "artifact", "a file that a build produced"],
  ["ci", "feature_flag", "a switch that turns a feature on in production"],
  ["metrics", "dashboard", "a set of charts for a weekly report"],
  ["metrics", "alert", "a threshold that pages whoever is on call"],
  ["fleet", "vehicle", "a van or lorry, with its mileage"],
  ["fleet", "driver", "a person licensed to drive a vehicle"],
  ["identity", "role", "a named set of permissions"],
  ["identity", "group", "users who share the same access"],
  ["legal", "contract", "a signed agreement and its renewal date"],
];

const OPERATIONS = [
  { verb: "get", opening: "Get one", properties: { id: text("Its identifier.") } },
  {
    verb: "list",
    opening: "List or find every",
    properties: { filter: text("A search query."), page_size: { type: "integer" } },
  },
  {
    verb: "create",
    opening: "Create a new",
    properties: { name: text("Its name."), notes: text("Free text.") },
  },
  {
    verb: "update",
    opening: "Change an existing",
    properties: { id: text("Its identifier."), changes: { type: "object" } },
  },
  {
    verb: "delete",
    opening: "Permanently remove a",
    properties: { id: text("Its identifier."), reason: text("Kept in the audit log.") },
  },
  { verb: "export", opening: "Return a file with each", properties: { format: { enum: ["csv", "json"] } } },
];

const DISTRACTORS = OPERATIONS.flatMap((_, round) =>
  SUBJECTS.map(([system, subject, meaning], place) => {
    const { verb, opening, properties } = OPERATIONS[(round + place) % OPERATIONS.length];
    return {
      name: `${system}_${verb}_${subject}`,
      description: `${opening} ${subject.replaceAll("_", " ")}: ${meaning}.`,
      inputSchema: object(properties),
    };
  }),
);

export const SIZES = [12, 50, 100, 250];

/** The 12 tools that the cases are about, padded with distractors. */
export function frozenCatalog(size) {
  return [...TOOLS, ...DISTRACTORS].slice(0, size);
}
