// The one table of channels.
import type { Delivery } from "../../store/records/delivery.ts";
import type { ChannelName } from "../../store/records/subscription.ts";
import type { Channel, SubscriberChannel } from "./channel.ts";
import { email } from "./email.ts";
import { slack } from "./slack.ts";
import { teams } from "./teams.ts";
import { topic } from "./topic.ts";
import { webhook } from "./webhook.ts";

/** In the order in which the console offers them. */
export const CHANNELS: Readonly<Record<ChannelName, SubscriberChannel>> = { email, slack, teams, webhook };

export const channelOf = ({ channel }: Pick<Delivery, "channel">): Channel =>
  channel === "topic" ? topic : CHANNELS[channel];

/** The channel for a target that was given with none. A URL that no channel recognizes is someone's own webhook. */
export const channelNameFor = (target: string): ChannelName =>
  (Object.keys(CHANNELS) as ChannelName[]).find((name) => CHANNELS[name].recognizes?.(target)) ?? "webhook";
