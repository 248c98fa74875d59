// Neither list names a subject: they hold what is as common in one catalog as in any other.

/** Function words, which are never searched for. */
export const STOP_WORDS = words(`
  an the this that these those some any each every such all both either neither other another own same
  more most much many few no not
  me my mine myself we us our ours you your yours yourself he him his she her hers it its itself
  they them their theirs themselves something anything everything someone anyone
  what which who whom whose when where why how there here
  am is are was were be been being do does did doing have has had having
  can could may might must shall should will would
  about across against along among around as at between by during for from in into of onto per since through
  to upon via with within without
  and but or nor if so than then because while until although though whether
  also just very too only now again once ever still yet even quite rather please
  ll re ve don doesn didn isn aren wasn
  一个 这个 那个 什么 如何 怎么 么样 怎样 哪里 哪些 多少 是否 可以 我们 ます です する
  ของ และ หรือ ที่ ใน กับ จาก ถึง การ ความ เป็น มี ได้ ให้ จะ นี้
`);

/**
 * Words that any tool might use of itself. They help to rank, but are never a reason to reveal. A large catalog
 * shows by itself that they are common; one of a dozen tools cannot.
 */
export const GENERIC_WORDS = words(`
  get set list find search look lookup fetch retrieve return create make add update change delete remove run use
  provide give check show perform handle manage
  new one given specified specific current latest existing available optional
  tool function api service system data information info detail result value name id type item input output
  on off up down out over under before after above below
  查询 获取 搜索 信息 数据
`);

function words(text: string): readonly string[] {
  return text.trim().split(/\s+/);
}
