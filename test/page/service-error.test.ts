import { expect, test } from "vitest";
import { read } from "./reading.ts";

const errorIn = async (body) =>
  (await read(body, { contentType: body.startsWith("<") ? "text/xml" : "application/json" })).markup.serviceError;
const XML = '<?xml version="1.0"?>';

test.each([
  [
    '<ServiceExceptionReport version="1.3.0"><ServiceException code="LayerNotDefined">No clocks</ServiceException></ServiceExceptionReport>',
    "LayerNotDefined: No clocks",
  ],
  [
    `${XML}<ows:ExceptionReport><ows:Exception exceptionCode="Bad"><ows:ExceptionText>Why</ows:ExceptionText></ows:Exception></ows:ExceptionReport>`,
    "Bad: Why",
  ],
  [`${XML}<Error><Code>NoSuchKey</Code><Message>Why</Message></Error>`, "NoSuchKey: Why"],
  [
    `${XML}<OAI-PMH><responseDate>2025</responseDate><request>x</request><error code="idDoesNotExist">Why</error></OAI-PMH>`,
    "idDoesNotExist: Why",
  ],
  [`${XML}<s:Envelope><s:Body><s:Fault><faultstring>Why</faultstring></s:Fault></s:Body></s:Envelope>`, "Why"],
  [
    `${XML}<searchRetrieveResponse><version>1.1</version><numberOfRecords>0</numberOfRecords><diagnostics><diagnostic><message>Why</message></diagnostic></diagnostics></searchRetrieveResponse>`,
    "Why",
  ],
  [`${XML}<rsp stat="fail"><err code="100" msg="Why"/></rsp>`, "100: Why"],
  ['{"error":{"code":499,"message":"Why","details":[]}}', "499: Why"],
  ['{"errors":[{"message":"Why"}],"data":null}', "Why"],
  ['{"help":"https://data.example/help","success":false,"error":{"message":"Why"}}', "Why"],
  ['{"status":"error","message":"Why"}', "Why"],
  ['{"title":"Why","status":503}', "Why"],
  ['{"error":true,"message":"Why"}', "Why"],
  ['{"error":6,"message":"Why"}', "6: Why"],
  ['{"error":"Why","retry_after":30}', "Why"],
  ['{"status":"REQUEST_NOT_PROCESSED","message":["Why"],"Results":{}}', "Why"],
  ['{"detail":"Not found."}', "Not found."],
  ['{"ok":false}', ""],
])("%s reports %s", async (body, words) => expect(await errorIn(body)).toBe(words));

test.each([
  '{"error":null,"clocks":[]}',
  '{"error":false,"message":"Welcome"}',
  '{"error":{"code":0,"message":"No error"}}',
  '{"errors":[],"data":{"clocks":40}}',
  '{"errors":[{"message":"One field failed"}],"data":{"clocks":40}}',
  '{"estimate":4.2,"error":0.3}',
  '{"error":"0.3","estimate":"4.2"}',
  '{"name":"Nightly build","status":"failed","steps":["lint","test"]}',
  '{"code":"412","name":"Pittsburgh"}',
  '{"status":"ok","message":{"title":"Not found: lost clocks"}}',
  '{"broken',
  `${XML}<WMS_Capabilities><Service><Name>WMS</Name></Service><Exception><Format>XML</Format></Exception></WMS_Capabilities>`,
  `${XML}<rss><channel><title>Error of the day</title><item><title>Page not found</title></item></channel></rss>`,
  `${XML}<__proto__><error>x</error></__proto__><constructor>y</constructor>`,
])("%s is data", async (body) => expect(await errorIn(body)).toBeUndefined());
