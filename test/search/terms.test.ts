import { expect, test } from "vitest";
import { nameKey, termsOf } from "../../src/search/terms.js";

test.each([
  ["credit_note creditNote CREDIT-NOTES", "credit note credit note credit note"],
  ["parseHTTPResponse", "pars http respons"],
  ["listURLs", "list url"],
  ["s3Bucket base64", "s3 bucket base base64"],
  ["What is the user's e-mail?", "user mail"],
  ["Café cafe\u0301 ＣＡＦＥ", "cafe cafe cafe"],
  ["查询天气API", "查询 询天 天气 api"],
  ["パスワード", "パス スワ ワー ード"],
  ["날씨를", "날씨 씨를"],
  ["พยากรณ์อากาศ", "พยากรณ์ อากาศ"],
  ["मौसम देखें", "मौसम देखें"],
  ["__proto__ constructor", "proto constructor"],
])("%s is indexed as %s", (text, terms) => {
  expect(termsOf(text).join(" ")).toBe(terms);
});

test("a name's key ignores case, accents and separators", () => {
  expect(["credit_note", "creditNote", "Crédit note", "credit.note"].map(nameKey)).toEqual(
    Array(4).fill("creditnote"),
  );
});
