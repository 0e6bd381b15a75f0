--
-- PostgreSQL database dump
--

\restrict key

-- Dumped from database version 15.18
-- Dumped by pg_dump version 15.18

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

ALTER TABLE IF EXISTS ONLY "public"."line" DROP CONSTRAINT IF EXISTS "line_parent_fkey";
ALTER TABLE IF EXISTS ONLY "public"."Order" DROP CONSTRAINT IF EXISTS "Order_customer_fkey";
DROP INDEX IF EXISTS "public"."by_invoice";
DROP INDEX IF EXISTS "public"."Order_customer_placed_idx";
ALTER TABLE IF EXISTS ONLY "public"."line" DROP CONSTRAINT IF EXISTS "line_pkey";
ALTER TABLE IF EXISTS ONLY "public"."customer" DROP CONSTRAINT IF EXISTS "customer_pkey";
ALTER TABLE IF EXISTS ONLY "public"."customer" DROP CONSTRAINT IF EXISTS "customer_name_key";
ALTER TABLE IF EXISTS ONLY "public"."Order" DROP CONSTRAINT IF EXISTS "Order_pkey";
ALTER TABLE IF EXISTS "public"."customer" ALTER COLUMN "id" DROP DEFAULT;
DROP VIEW IF EXISTS "public"."spending";
DROP TABLE IF EXISTS "public"."line";
DROP TABLE IF EXISTS "public"."empty";
DROP SEQUENCE IF EXISTS "public"."customer_id_seq";
DROP TABLE IF EXISTS "public"."customer";
DROP SEQUENCE IF EXISTS "public"."countdown";
DROP TABLE IF EXISTS "public"."Order";
DROP SEQUENCE IF EXISTS "public"."invoice_number";
--
-- Name: SCHEMA "public"; Type: COMMENT; Schema: -; Owner: pg_database_owner
--

COMMENT ON SCHEMA "public" IS 'standard public schema';


--
-- Name: invoice_number; Type: SEQUENCE; Schema: public; Owner: postgres
--

CREATE SEQUENCE "public"."invoice_number"
    START WITH 1000
    INCREMENT BY 5
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE "public"."invoice_number" OWNER TO "postgres";

--
-- Name: SEQUENCE "invoice_number"; Type: COMMENT; Schema: public; Owner: postgres
--

COMMENT ON SEQUENCE "public"."invoice_number" IS 'In fives';


SET default_tablespace = '';

SET default_table_access_method = "heap";

--
-- Name: Order; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE "public"."Order" (
    "id" bigint NOT NULL,
    "customer" integer NOT NULL,
    "invoice" bigint DEFAULT "nextval"('"public"."invoice_number"'::"regclass"),
    "total" numeric(8,2),
    "gross" numeric GENERATED ALWAYS AS (("total" * 1.25)) STORED,
    "placed" timestamp with time zone DEFAULT "now"(),
    "seen" timestamp(3) without time zone DEFAULT CURRENT_TIMESTAMP,
    "opens" time without time zone,
    "wait" interval,
    "body" "jsonb" DEFAULT '{}'::"jsonb",
    "raw" "json",
    "weight" real,
    "ratio" double precision DEFAULT '-1'::integer,
    "grid" integer[],
    "user" smallint,
    CONSTRAINT "Order_total_check" CHECK (("total" > (0)::numeric))
);


ALTER TABLE "public"."Order" OWNER TO "postgres";

--
-- Name: CONSTRAINT "Order_total_check" ON "Order"; Type: COMMENT; Schema: public; Owner: postgres
--

COMMENT ON CONSTRAINT "Order_total_check" ON "public"."Order" IS 'No refunds';


--
-- Name: Order_id_seq; Type: SEQUENCE; Schema: public; Owner: postgres
--

ALTER TABLE "public"."Order" ALTER COLUMN "id" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME "public"."Order_id_seq"
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: countdown; Type: SEQUENCE; Schema: public; Owner: postgres
--

CREATE SEQUENCE "public"."countdown"
    AS smallint
    START WITH 3
    INCREMENT BY -1
    MINVALUE 1
    MAXVALUE 3
    CACHE 1
    CYCLE;


ALTER TABLE "public"."countdown" OWNER TO "postgres";

--
-- Name: customer; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE "public"."customer" (
    "id" integer NOT NULL,
    "name" "text" NOT NULL,
    "email" character varying(80),
    "code" character(4) DEFAULT 'none'::"bpchar",
    "joined" "date" DEFAULT CURRENT_DATE,
    "vip" boolean DEFAULT false NOT NULL,
    "tags" "text"[] DEFAULT '{}'::"text"[],
    "token" "uuid" DEFAULT "gen_random_uuid"(),
    "status" character varying(10) DEFAULT 'new'::character varying,
    CONSTRAINT "customer_status_check" CHECK ((("status")::"text" = ANY ((ARRAY['new'::character varying, 'old'::character varying])::"text"[])))
);


ALTER TABLE "public"."customer" OWNER TO "postgres";

--
-- Name: TABLE "customer"; Type: COMMENT; Schema: public; Owner: postgres
--

COMMENT ON TABLE "public"."customer" IS 'Who buys';


--
-- Name: COLUMN "customer"."name"; Type: COMMENT; Schema: public; Owner: postgres
--

COMMENT ON COLUMN "public"."customer"."name" IS 'It''s unique';


--
-- Name: customer_id_seq; Type: SEQUENCE; Schema: public; Owner: postgres
--

CREATE SEQUENCE "public"."customer_id_seq"
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE "public"."customer_id_seq" OWNER TO "postgres";

--
-- Name: customer_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: postgres
--

ALTER SEQUENCE "public"."customer_id_seq" OWNED BY "public"."customer"."id";


--
-- Name: empty; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE "public"."empty" (
    "only_column" "text"
);


ALTER TABLE "public"."empty" OWNER TO "postgres";

--
-- Name: line; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE "public"."line" (
    "parent" bigint NOT NULL,
    "n" integer NOT NULL,
    "note" "text"
)
WITH ("fillfactor"='70');


ALTER TABLE "public"."line" OWNER TO "postgres";

--
-- Name: line_n_seq; Type: SEQUENCE; Schema: public; Owner: postgres
--

ALTER TABLE "public"."line" ALTER COLUMN "n" ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME "public"."line_n_seq"
    START WITH 10
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: spending; Type: VIEW; Schema: public; Owner: postgres
--

CREATE VIEW "public"."spending" AS
 SELECT "c"."name",
    "sum"("o"."total") AS "spent"
   FROM ("public"."customer" "c"
     LEFT JOIN "public"."Order" "o" ON (("o"."customer" = "c"."id")))
  WHERE (("c"."name" !~~ 'x%'::"text") AND (("c"."email")::"text" ~~* '%@%'::"text"))
  GROUP BY "c"."name";


ALTER TABLE "public"."spending" OWNER TO "postgres";

--
-- Name: VIEW "spending"; Type: COMMENT; Schema: public; Owner: postgres
--

COMMENT ON VIEW "public"."spending" IS 'By name';


--
-- Name: customer id; Type: DEFAULT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY "public"."customer" ALTER COLUMN "id" SET DEFAULT "nextval"('"public"."customer_id_seq"'::"regclass");


--
-- Data for Name: Order; Type: TABLE DATA; Schema: public; Owner: postgres
--

INSERT INTO "public"."Order" ("id", "customer", "invoice", "total", "placed", "seen", "opens", "wait", "body", "raw", "weight", "ratio", "grid", "user") OVERRIDING SYSTEM VALUE VALUES
	(1, 1, 1000, 20.00, '2024-05-01 08:00:00.5+00', '2024-05-01 10:00:00.123', '09:30:00', '1 year 2 mons -3 days +04:05:06.7', '{"a": [1, 2.50, null], "b": "x\ny"}', '{"k": 1}', 0.1, 1e-300, '{{1,2},{3,4}}', -5),
	(2, 1, 1005, 4.50, NULL, NULL, NULL, '-1 days', 'null', NULL, 'NaN', '-Infinity', '{}', NULL);


--
-- Data for Name: customer; Type: TABLE DATA; Schema: public; Owner: postgres
--

INSERT INTO "public"."customer" ("id", "name", "email", "code", "joined", "vip", "tags", "token", "status") VALUES
	(1, 'Ada', 'ada@example.com', 'none', '2024-05-01', false, '{a,"b c",NULL}', '00000000-0000-0000-0000-000000000001', 'new'),
	(2, 'tab	here; ''quote'' \ and
newline', NULL, 'none', NULL, false, NULL, NULL, 'new');
INSERT INTO "public"."customer" ("id", "name", "email", "code", "joined", "vip", "tags", "token", "status") VALUES
	(3, '\.', '', 'none', '1999-12-31', false, '{}', NULL, 'new'),
	(4, '名前 é', '\N', 'none', NULL, false, '{"\"","\\"}', NULL, 'new');


--
-- Data for Name: empty; Type: TABLE DATA; Schema: public; Owner: postgres
--

INSERT INTO "public"."empty" ("only_column") VALUES
	(NULL),
	('');


--
-- Data for Name: line; Type: TABLE DATA; Schema: public; Owner: postgres
--

INSERT INTO "public"."line" ("parent", "n", "note") VALUES
	(1, 10, 'one'),
	(1, 11, NULL);
INSERT INTO "public"."line" ("parent", "n", "note") VALUES
	(2, 12, '');


--
-- Name: Order_id_seq; Type: SEQUENCE SET; Schema: public; Owner: postgres
--

SELECT pg_catalog.setval('"public"."Order_id_seq"', 2, true);


--
-- Name: countdown; Type: SEQUENCE SET; Schema: public; Owner: postgres
--

SELECT pg_catalog.setval('"public"."countdown"', 3, true);


--
-- Name: customer_id_seq; Type: SEQUENCE SET; Schema: public; Owner: postgres
--

SELECT pg_catalog.setval('"public"."customer_id_seq"', 4, true);


--
-- Name: invoice_number; Type: SEQUENCE SET; Schema: public; Owner: postgres
--

SELECT pg_catalog.setval('"public"."invoice_number"', 1005, true);


--
-- Name: line_n_seq; Type: SEQUENCE SET; Schema: public; Owner: postgres
--

SELECT pg_catalog.setval('"public"."line_n_seq"', 12, true);


--
-- Name: Order Order_pkey; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY "public"."Order"
    ADD CONSTRAINT "Order_pkey" PRIMARY KEY ("id");


--
-- Name: customer customer_name_key; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY "public"."customer"
    ADD CONSTRAINT "customer_name_key" UNIQUE ("name");


--
-- Name: customer customer_pkey; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY "public"."customer"
    ADD CONSTRAINT "customer_pkey" PRIMARY KEY ("id");


--
-- Name: line line_pkey; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY "public"."line"
    ADD CONSTRAINT "line_pkey" PRIMARY KEY ("parent", "n");


--
-- Name: Order_customer_placed_idx; Type: INDEX; Schema: public; Owner: postgres
--

CREATE INDEX "Order_customer_placed_idx" ON "public"."Order" USING "btree" ("customer", "placed" DESC);


--
-- Name: by_invoice; Type: INDEX; Schema: public; Owner: postgres
--

CREATE UNIQUE INDEX "by_invoice" ON "public"."Order" USING "btree" ("invoice");


--
-- Name: INDEX "by_invoice"; Type: COMMENT; Schema: public; Owner: postgres
--

COMMENT ON INDEX "public"."by_invoice" IS 'For the books';


--
-- Name: Order Order_customer_fkey; Type: FK CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY "public"."Order"
    ADD CONSTRAINT "Order_customer_fkey" FOREIGN KEY ("customer") REFERENCES "public"."customer"("id") ON DELETE CASCADE;


--
-- Name: line line_parent_fkey; Type: FK CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY "public"."line"
    ADD CONSTRAINT "line_parent_fkey" FOREIGN KEY ("parent") REFERENCES "public"."Order"("id") DEFERRABLE INITIALLY DEFERRED;


--
-- PostgreSQL database dump complete
--

\unrestrict key

