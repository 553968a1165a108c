import { Duration, RemovalPolicy } from "aws-cdk-lib";
import {
  AttributeType,
  BillingMode,
  ProjectionType,
  StreamViewType,
  Table,
  TableEncryption,
} from "aws-cdk-lib/aws-dynamodb";
import { PolicyStatement } from "aws-cdk-lib/aws-iam";
import type { IKey } from "aws-cdk-lib/aws-kms";
import { RetentionDays } from "aws-cdk-lib/aws-logs";
import { BlockPublicAccess, Bucket, BucketEncryption, HttpMethods } from "aws-cdk-lib/aws-s3";
import { Construct } from "constructs";
import { SCRATCH, SCRATCH_DAYS } from "../lib/ports/blobs.ts";
import { INDEXES, type IndexName } from "../lib/ports/table.ts";

export type StoreProps = Readonly<{ encryptionKey?: IKey; logRetention: RetentionDays }>;

/** What a function may do, by the folders of the bucket that it may do it in. `""` is the whole bucket. */
export type StoreAccess = Readonly<{
  table: readonly TableAction[];
  indexes?: readonly IndexName[];
  get?: readonly string[];
  put?: readonly string[];
  delete?: readonly string[];
}>;

/** There is no Scan here: only a backup scans, with its operator's own credentials. */
export const READ_AND_WRITE = [
  "GetItem",
  "BatchGetItem",
  "Query",
  "PutItem",
  "UpdateItem",
  "DeleteItem",
  "BatchWriteItem",
  "ConditionCheckItem",
] as const;
type TableAction = (typeof READ_AND_WRITE)[number];

const PRIVATE_AND_KEPT = {
  blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
  enforceSSL: true,
  minimumTLSVersion: 1.2,
  removalPolicy: RemovalPolicy.RETAIN,
};

/** DynamoDB wants three characters or more. The adapter makes the same name. */
const nameOfIndex = (index: IndexName): string => `${index}-keys`;

const keysOf = (index: string) => ({
  partitionKey: { name: `${index}pk`, type: AttributeType.STRING },
  sortKey: { name: `${index}sk`, type: AttributeType.STRING },
});

/** The data. Renaming this construct or its parts makes CloudFormation start again with an empty table and bucket. */
export class Store extends Construct {
  readonly table: Table;
  readonly bucket: Bucket;

  constructor(scope: Construct, id: string, { encryptionKey, logRetention }: StoreProps) {
    super(scope, id);

    this.table = new Table(this, "Table", {
      ...keysOf(""),
      billingMode: BillingMode.PAY_PER_REQUEST,
      timeToLiveAttribute: "ttl",
      stream: StreamViewType.NEW_IMAGE,
      pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: true },
      ...(encryptionKey && { encryption: TableEncryption.CUSTOMER_MANAGED, encryptionKey }),
      deletionProtection: true,
      removalPolicy: RemovalPolicy.RETAIN,
    });
    for (const index of INDEXES)
      this.table.addGlobalSecondaryIndex({
        indexName: nameOfIndex(index),
        ...keysOf(index),
        projectionType: ProjectionType.KEYS_ONLY,
      });

    // S3 cannot deliver its logs under a customer's key.
    const accessLogs = new Bucket(this, "AccessLogs", {
      ...PRIVATE_AND_KEPT,
      encryption: BucketEncryption.S3_MANAGED,
      lifecycleRules: logRetention === RetentionDays.INFINITE ? [] : [{ expiration: Duration.days(logRetention) }],
    });

    // Not versioned: a page that a curator deletes, or that a host's rule says not to keep, must really go.
    this.bucket = new Bucket(this, "Bucket", {
      ...PRIVATE_AND_KEPT,
      ...(encryptionKey
        ? { encryption: BucketEncryption.KMS, encryptionKey, bucketKeyEnabled: true }
        : { encryption: BucketEncryption.S3_MANAGED }),
      serverAccessLogsBucket: accessLogs,
      lifecycleRules: [
        { prefix: SCRATCH, expiration: Duration.days(SCRATCH_DAYS) },
        { abortIncompleteMultipartUploadAfter: Duration.days(1) },
      ],
    });
  }

  /** Lets the console's pages use signed addresses. */
  allowBrowsersAt(origin: string): void {
    const allowedMethods = [HttpMethods.GET, HttpMethods.PUT];
    this.bucket.addCorsRule({ allowedOrigins: [origin], allowedMethods, allowedHeaders: ["*"] });
  }

  statementsFor(access: StoreAccess): PolicyStatement[] {
    const { tableArn } = this.table;
    const objectsIn = (folders: readonly string[] = []): string[] =>
      folders.map((folder) => this.bucket.arnForObjects(`${folder}*`));
    const grants = [
      { actions: access.table.map((action) => `dynamodb:${action}`), resources: [tableArn] },
      {
        actions: ["dynamodb:Query"],
        resources: (access.indexes ?? []).map((index) => `${tableArn}/index/${nameOfIndex(index)}`),
      },
      { actions: ["s3:GetObject"], resources: objectsIn(access.get) },
      { actions: ["s3:PutObject", "s3:AbortMultipartUpload"], resources: objectsIn(access.put) },
      { actions: ["s3:DeleteObject"], resources: objectsIn(access.delete) },
      // Without this, S3 answers 403 rather than 404 for a blob that is not there.
      { actions: ["s3:ListBucket"], resources: access.get ? [this.bucket.bucketArn] : [] },
    ];
    return grants
      .filter(({ actions, resources }) => actions.length > 0 && resources.length > 0)
      .map((grant) => new PolicyStatement(grant));
  }
}
