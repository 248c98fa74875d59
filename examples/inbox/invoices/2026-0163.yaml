invoice_number: 2026-0163
issued: 2026-03-16
due: 2026-04-15
purchase_order: 00482
supplier:
  name: Fenland Cold Freight
  country: GB
lines:
  - item: Chilled pallet, Felixstowe to Dublin
    quantity: 2
    unit_price: 310
  - item: Customs declaration
    quantity: 1
    unit_price: 45.75
currency: GBP
total: 665.75
